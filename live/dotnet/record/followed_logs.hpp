#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "engine/contracts/event.hpp"
#include "live/dotnet/record/workspace.hpp"

namespace testtape::dotnet {

/// Turns the logs of a run into events as they appear and grow, each as a source of its own.
class FollowedLogs {
public:
    /// Follows the workspace's folders.
    FollowedLogs(const Workspace& workspace, EventSink& sink);
    FollowedLogs(const FollowedLogs&) = delete;
    FollowedLogs& operator=(const FollowedLogs&) = delete;
    FollowedLogs(FollowedLogs&&) = delete;
    FollowedLogs& operator=(FollowedLogs&&) = delete;
    ~FollowedLogs();

    /// Follows the user's own logs too. Passes over a note that is not about logs.
    void take(const Note& note);

    /// Reads some of what is new. Returns whether there is more.
    bool catch_up();

    /// Reads the rest.
    void finish();

    [[nodiscard]] bool empty() const { return logs_.empty(); }

    [[nodiscard]] std::filesystem::path file_of(SourceId source) const;

    /// The EnvironmentVariables element of the settings in a log, which no event holds. Empty if it has none.
    [[nodiscard]] std::string environment_in(SourceId source) const;

private:
    class Log;

    void look_for_new_logs(bool is_last_look);
    /// Not before it names its writer, and never if a test has started that.
    bool is_to_follow(const std::filesystem::path& file, bool is_last_look);
    [[nodiscard]] bool is_followed(const std::filesystem::path& file) const;

    std::filesystem::path workspace_;
    EventSink* sink_;
    std::map<std::filesystem::path, Note::Kind> places_;
    std::map<std::filesystem::path, FileMark> old_;
    std::set<std::filesystem::path> of_tests_;
    std::map<std::filesystem::path, std::unique_ptr<Log>> logs_;
};

}  // namespace testtape::dotnet
