#pragma once

#include <filesystem>

#include "recorder/python/messages.hpp"

namespace testtape::python {

/// The reading end of TEST_RUN_PIPE, a FIFO. Any number of writers may come and go. For POSIX systems.
class Pipe {
public:
    /// Makes the FIFO. Throws Error.
    Pipe(const std::filesystem::path& path, Hearer hearer);
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    Pipe(Pipe&&) = delete;
    Pipe& operator=(Pipe&&) = delete;
    ~Pipe();

    /// Reads what has come, or a few megabytes of it, and does not wait.
    void catch_up();

    /// Reads the rest, once the writers have gone.
    void finish();

private:
    int descriptor_ = -1;
    MessageReader reader_;
};

}  // namespace testtape::python
