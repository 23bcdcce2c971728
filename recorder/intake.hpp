#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/contracts/event.hpp"
#include "recorder/format.hpp"

namespace testtape {

class Expansion;

/// A file that gave no events.
struct SkippedFile {
    std::string name;
    std::string reason;
    bool named = false;  ///< By the user, rather than found in a folder or an archive.
};

/// Takes what people have (files, tapes, folders, archives and standard input) and gives its events to a
/// sink. Throws Error, naming the file, for one that cannot be read.
class Intake {
public:
    Intake(std::vector<Format> formats, EventSink& sink) : formats_(std::move(formats)), sink_(&sink) {}

    /// Passes over this tape in folders, as a command does with its own output.
    void leave_out(std::filesystem::path file) { left_out_ = std::move(file); }

    /// A path, or `-` for standard input.
    void read(const std::string& argument);

    void read(const std::string& name, ByteStream& bytes);

    /// Reads each part of a rotated log that still waits for the other. Call it after the last input.
    void finish();

    /// The files that were read two at a time, so that no source has their name.
    [[nodiscard]] const std::vector<std::string>& joined() const { return joined_; }

    [[nodiscard]] const std::vector<SkippedFile>& skipped() const { return skipped_; }

    /// What is wrong with each file in a folder that was passed over because it is broken.
    [[nodiscard]] const std::vector<std::string>& unreadable() const { return unreadable_; }

    /// Events in tapes from a newer writer, of kinds that this build does not know.
    [[nodiscard]] std::size_t unknown_events() const { return unknown_events_; }

private:
    struct Part {
        Source source;
        const Format* format = nullptr;
        bool is_earlier = false;
        std::string text;
    };

    void read_folder(const std::filesystem::path& folder);
    void read_file(const std::filesystem::path& path, const Source& source);
    void read_outermost(const Source& source, ByteStream& stream);
    void read_stream(const Source& source, ByteStream& stream, Expansion& expansion);
    void read_members(const Source& archive, Cursor& bytes, Expansion& expansion);
    void read_text(Source source, Cursor& bytes);
    void pair_up(const std::string& log, Part part);
    void read_part(const Part& part);
    void pass_over(Source source, std::string_view head);

    std::vector<Format> formats_;
    EventSink* sink_;
    std::filesystem::path left_out_;
    std::map<std::string, Part> waiting_;
    std::vector<std::string> joined_;
    std::vector<SkippedFile> skipped_;
    std::vector<std::string> unreadable_;
    std::size_t unknown_events_ = 0;
    std::size_t sources_of_runs_ = 0;
    std::uint32_t last_batch_ = 0;
};

}  // namespace testtape
