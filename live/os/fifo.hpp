#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "engine/support/files.hpp"

namespace testtape {

/// The reading end of a named pipe. Any number of writers may come and go. On Windows it is a file that they
/// append to, since a pipe there gives each writer a connection of its own, and so loses their order.
class Fifo {
public:
    /// Makes the pipe. Throws Error.
    explicit Fifo(const std::filesystem::path& path);

    /// Gives `take` what has come, or a few megabytes of it, and does not wait.
    void catch_up(const std::function<void(std::string_view)>& take);

private:
    File file_;
};

}  // namespace testtape
