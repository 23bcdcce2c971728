#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "live/dotnet/vstest/client.hpp"

namespace testtape::dotnet {

/// Under VSTest, xUnit v3 runs its tests in a process of its own. The host outlives a crash of that process,
/// and tells of it only a minute later.
class CrashWatch {
public:
    /// `program` is that process's. A runner may be busy with its collectors long after the last test.
    CrashWatch(std::filesystem::path program, bool through_runner)
        : program_(std::move(program)), through_runner_(through_runner) {}

    void hear(const vstest::Message& message);

    /// Throws Peer::TimeIsUp once the process has been gone for some seconds, and the host has not gone on.
    void look(const Child& host);

    /// Turns the answer into that of a crash, if there was one.
    void amend(vstest::Answer& answer) const;

private:
    [[nodiscard]] bool is_missed() const;

    std::filesystem::path program_;
    bool through_runner_;
    bool was_seen_ = false;
    bool is_there_ = false;
    bool has_begun_ = false;
    std::set<std::string> running_;
    Deadline next_look_{TimeLimit::zero()};
    Deadline patience_{TimeLimit::zero()};
};

}  // namespace testtape::dotnet
