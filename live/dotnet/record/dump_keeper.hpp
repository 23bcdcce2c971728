#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <vector>

#include "live/dotnet/dumps.hpp"
#include "live/dotnet/record/dump_claim.hpp"
#include "live/os/deadline.hpp"
#include "live/os/disk.hpp"

namespace testtape::dotnet {

/// Keeps the dumps that the NUnit adapter writes during a user's run, and afterwards puts their folders back
/// as they were. It has a thread of its own, since adapter 6.2.0 wipes a dump within milliseconds.
class DumpKeeper {
public:
    using FileTime = std::filesystem::file_time_type;

    /// No dump of this run is older than the workspace.
    explicit DumpKeeper(const Workspace& workspace)
        : workspace_(&workspace), start_(os::last_write_time(workspace.root())) {}
    DumpKeeper(const DumpKeeper&) = delete;
    DumpKeeper& operator=(const DumpKeeper&) = delete;
    DumpKeeper(DumpKeeper&&) = delete;
    DumpKeeper& operator=(DumpKeeper&&) = delete;
    ~DumpKeeper();

    /// `stale` is the time of the dump that lay there before the runner started, if that was seen.
    void watch(const std::filesystem::path& assembly, std::optional<FileTime> stale);

    /// The user has asked for this assembly's dump, so it stays. No path stands for all.
    void leave(const std::filesystem::path& assembly);

    /// This assembly runs without its dump, which another recording has.
    void forgo(const std::filesystem::path& assembly);

    /// The assemblies whose dumps another recording has, or has written to. It is known after the finish.
    [[nodiscard]] const std::set<std::filesystem::path>& shared() const { return shared_; }

    /// Those that have changed since the last call, and then stood still for a moment.
    std::vector<Dump> at_rest();

    /// Stops watching, cleans up, and gives one dump for each run.
    std::vector<Dump> finish();

private:
    struct Version {
        FileTime time;
        std::uintmax_t size = 0;
        bool operator==(const Version&) const = default;
    };

    struct Watched {
        std::filesystem::path file;
        std::optional<Version> seen;
        std::optional<DumpText> stale;
        FileTime stale_time;
        bool written = false;
        std::vector<DumpText> runs;
        bool in_danger = false;
        std::optional<Deadline> rests;

        [[nodiscard]] std::optional<Version> version() const;
        void look();
        void keep(DumpText text);
        void put_back() const;
    };

    void poll(const std::stop_token& stop);
    void stop();
    [[nodiscard]] bool is_left(const std::filesystem::path& assembly) const;

    const Workspace* workspace_;
    FileTime start_;
    std::mutex mutex_;
    std::map<std::filesystem::path, Watched> watched_;
    std::vector<std::filesystem::path> left_;
    std::set<std::filesystem::path> shared_;
    std::jthread thread_;
};

}  // namespace testtape::dotnet
