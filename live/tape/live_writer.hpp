#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "engine/support/files.hpp"
#include "engine/tape/tape_writer.hpp"

namespace testtape::tape {

/// Writes a tape that can be read at every moment, with all that was committed, whenever the process dies.
/// A commit only appends to the file. The close replaces it by the compact tape.
class LiveWriter final : public EventSink {
public:
    explicit LiveWriter(std::filesystem::path path) : path_(std::move(path)) {}

    /// Replaces the file by an empty tape. Call it before the first event. Throws as commit does.
    void open();

    SourceId add_source(const Source& source) override;
    SessionId add_session(const Session& session) override;
    RunId add_run(const Run& run) override;
    void append(const Event& event) override;

    /// Throws Error the first time that the file cannot be written, and does nothing from then on. Events are
    /// still taken, since there may be room again at the close.
    void commit();

    /// Commits a whole tape beside the events, which the close leaves out: a stopgap for evidence that is
    /// going to be added in full. Throws as commit does.
    void commit_stopgap(std::string_view tape);

    /// Throws Error, and leaves the file with its commits, if the compact tape cannot be written.
    void close();

    /// The compact tape, after the close, whether or not that could write it.
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    void write(std::string_view bytes);

    std::filesystem::path path_;
    File file_;
    TapeWriter whole_;
    TapeWriter uncommitted_;
    bool is_device_ = false;
    bool changed_ = false;
    std::string bytes_;
};

}  // namespace testtape::tape
