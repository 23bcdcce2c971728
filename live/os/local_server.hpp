#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "live/os/deadline.hpp"

namespace testtape {

/// Listens on a Unix domain socket, or a named pipe of Windows, for any number of clients that ask and wait
/// for the answer.
class LocalServer {
public:
    /// Gets what one client has sent and is not yet taken. It erases the whole requests, and gives their
    /// answers. What it throws comes out of serve().
    using Respond = std::function<std::string(std::string& received)>;

    /// Whether the path is short enough.
    static bool can_listen_at(const std::filesystem::path& path);

    /// Throws Error.
    LocalServer(const std::filesystem::path& path, Respond respond);
    LocalServer(const LocalServer&) = delete;
    LocalServer& operator=(const LocalServer&) = delete;
    LocalServer(LocalServer&&) = delete;
    LocalServer& operator=(LocalServer&&) = delete;
    ~LocalServer();

    /// What a NamedPipeClientStream of .NET is given.
    [[nodiscard]] const std::string& name() const { return name_; }

    void serve(TimeLimit time);

private:
    struct State;
    std::unique_ptr<State> state_;
    std::string name_;
};

}  // namespace testtape
