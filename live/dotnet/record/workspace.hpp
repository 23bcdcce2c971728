#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "live/os/followed_file.hpp"

namespace testtape::dotnet {

/// What the recorder is told just before a test runner starts, by whichever of our processes sees that.
struct Note {
    enum class Kind : char {
        vstest_logs = 'v',  ///< The user's own: a file with its hosts' files, or a folder with a last slash.
        mtp_logs = 'm',     ///< The user's own folder.
        old_log = 'o',      ///< A file that is there already, with its mark. It precedes the two above.
        assembly = 'a',     ///< About to run, with the time of the dump that lies beside it.
        wanted_dump = 'w',  ///< The dump of this assembly is not our doing. No path stands for all.
        busy_dump = 'b',    ///< This assembly runs without its dump, which another recording has.
        secret = 's',       ///< One that a stand-in has come across; see pass_on_secrets.
        call = 'c',         ///< A TestCall.
        sdk = 'k',          ///< Its version.
    };

    Kind kind;
    std::string text;
    FileMark mark;
    std::int64_t time = 0;

    static std::optional<Note> parse(std::string_view line);
};

/// The temporary folder of one recording, which the recorder and its stand-ins share.
class Workspace {
public:
    explicit Workspace(std::filesystem::path root) : root_(std::move(root)) {}

    [[nodiscard]] const std::filesystem::path& root() const { return root_; }

    /// With a last slash, which makes each runner write a file of its own.
    [[nodiscard]] std::filesystem::path vstest_logs() const { return root_ / "vstest" / ""; }
    [[nodiscard]] std::filesystem::path mtp_logs() const { return root_ / "mtp" / ""; }
    [[nodiscard]] std::filesystem::path programs() const { return root_ / "bin"; }
    [[nodiscard]] std::filesystem::path build_errors() const { return root_ / "build-errors.log"; }
    [[nodiscard]] std::filesystem::path notes() const { return root_ / "notes"; }

    /// Settings that ask for the dump and nothing else. A light recording has none.
    [[nodiscard]] std::filesystem::path dump_settings() const { return root_ / "dump.runsettings"; }
    /// Settings that only add the collector which keeps a host's log brief. They may be missing.
    [[nodiscard]] std::filesystem::path brief_settings() const { return root_ / "brief.runsettings"; }
    [[nodiscard]] bool wants_dumps() const;

    /// Throws Error. Processes may do so at once.
    void add(const Note& note) const;

    /// Writes a file under a new name.
    [[nodiscard]] std::filesystem::path store(std::string_view extension, std::string_view bytes) const;

private:
    std::filesystem::path root_;
};

/// Tells the recorder of the secrets that this process knows, such as those that a script has given it.
void pass_on_secrets(const Workspace& workspace);

/// From the text of such a note.
void learn_secret(std::string_view note);

/// Throws Error. Unlike write_atomically, it does not wait for the disk.
void append_to(const std::filesystem::path& file, std::string_view bytes);

/// Whether a test run can write its logs or its dump in this folder, or where it is going to be. One that
/// cannot may fail for that reason.
bool has_room(std::filesystem::path folder);

}  // namespace testtape::dotnet
