#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "live/os/deadline.hpp"
#include "live/os/disk.hpp"
#include "recorder/log_reader.hpp"

namespace testtape {

/// Gives a reader the lines of a log while another process writes it. That process may rotate it: rename it
/// to `backup`, in place of the last one, and begin a new file.
class FollowedFile {
public:
    /// What `log` and `backup` held before the writer began, which is passed over.
    struct Before {
        std::optional<FileMark> log;
        std::optional<FileMark> backup;
    };

    FollowedFile(std::filesystem::path log, std::filesystem::path backup, Before before, LogReader& reader);

    /// Reads what is new, or a few megabytes of it. Returns whether there is more.
    bool catch_up();

    /// Reads the rest, with a last line that has no end.
    void finish();

private:
    void open_next();
    bool open(const std::filesystem::path& path);
    bool read_some();
    void take(std::string_view bytes);
    void end_line();

    std::filesystem::path log_;
    std::filesystem::path backup_;
    Before before_;
    LogReader* reader_;
    File file_;
    FileMark read_;  ///< Of the open file.
    std::string partial_line_;
    std::optional<Deadline> settles_;
};

}  // namespace testtape
