#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/values.hpp"
#include "recorder/console/command_line.hpp"
#include "recorder/console/line_stream.hpp"

namespace testtape::console {

/// A runner is one vstest.console. A module is an application of Microsoft.Testing.Platform.
enum class Kind : std::uint8_t {
    other,  ///< A test's output, or a line of the build.

    // Around a run.
    command,
    step,       ///< Of a build server, or another command at a prompt.
    build,      ///< A build begins or ends.
    exit_code,  ///< Of the command.
    settings,   ///< The text of a runsettings file.

    // The first lines of a run.
    banner,
    runner_for,
    starting,
    starting_by_name,
    file_count,
    list_heading,
    module_banner,
    module_start,
    module_list_heading,
    pane_start,  ///< In Visual Studio's output.
    adapter_start,
    adapter_listing,

    // Its course.
    assembly_named,
    assembly_start,
    match_count,
    gave_up,
    notice,  ///< Another message of an adapter.
    listed,
    passed,
    failed,
    skipped,
    message_heading,
    no_match,
    no_tests,
    threw,
    aborted,
    last_words,  ///< Of the runtime, as it ends a process.
    blame_heading,
    blamed,

    // Its end.
    verdict_passed,
    verdict_failed,
    verdict_aborted,
    verdict_cancelled,
    total,
    count_passed,
    count_failed,
    count_skipped,
    assembly_summary,
    project_end,  ///< Of the terminal logger.
    module_end,
    module_exit,
    module_summary,
    module_listed,
    overall_summary,  ///< Of the terminal logger, or of Visual Studio.
};

/// Who writes a result in this form.
enum class Writer : std::uint8_t { unknown, console_logger, terminal_logger, module, xunit };

struct Tally {
    std::optional<std::int64_t> total;  ///< A runner gives none after an abort.
    std::int64_t passed = 0;
    std::int64_t failed = 0;
    std::int64_t skipped = 0;
};

/// One thing that a console says, in one line or several.
struct Entry {
    Kind kind = Kind::other;
    Writer writer = Writer::unknown;
    bool telling = false;  ///< Only a test run prints this.
    std::uint32_t line = 0;
    std::string text;
    std::string value;  ///< A test's name, a version or a number.
    std::string assembly;
    std::string target_framework;
    std::string_view framework;
    Kind verdict = Kind::other;  ///< Of a summary.
    std::optional<Tally> tally;
    std::optional<Ticks> duration;
    std::string message;  ///< Of a result.
    std::optional<Command> command;

    [[nodiscard]] bool is_between(Kind first, Kind last) const { return kind >= first && kind <= last; }
    [[nodiscard]] bool is_opening() const { return is_between(Kind::banner, Kind::adapter_listing); }
    [[nodiscard]] bool is_result() const { return is_between(Kind::passed, Kind::skipped); }
    [[nodiscard]] bool is_verdict() const {
        return is_between(Kind::verdict_passed, Kind::verdict_cancelled);
    }

    /// Makes it a line that says nothing of the run.
    void disbelieve() { *this = {.line = line, .text = std::move(text)}; }
};

/// What a line looks like by itself.
Entry shape_of(std::string_view text);

/// What lines are where they stand. `see` gets each entry. Of those that say nothing of a run, only so many
/// are kept, and one stands for each further stretch.
std::vector<Entry> entries_of(LineStream& lines, const std::function<void(const Entry&)>& see);

}  // namespace testtape::console
