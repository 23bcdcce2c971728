#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <exception>
#include <filesystem>
#include <iterator>
#include <set>

#include "analyzers/run/summary.hpp"
#include "cli/commands/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/providers.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"
#include "engine/tape/tape_reader.hpp"
#include "live/dotnet/record/recording.hpp"
#include "live/os/conventions.hpp"
#include "live/os/system.hpp"
#include "live/python/recording.hpp"
#include "live/terminal.hpp"
#include "recorder/intake.hpp"
#include "recorder/reqnroll/project.hpp"

namespace testtape::cli {
namespace {

namespace fs = std::filesystem;

fs::path unused_name() {
    const std::string stem = fmt::format("run-{:%Y%m%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
    fs::path name = stem + ".tape";
    for (int number = 2; fs::exists(name); ++number) name = fmt::format("{}-{}.tape", stem, number);
    return name;
}

void keep_features(const std::set<fs::path>& assemblies, EventSink& tape) {
    std::set<std::string> files;  // The builds of one project share them.
    for (const fs::path& assembly : assemblies) {
        for (const fs::path& feature : reqnroll::features_behind(assembly))
            std::ranges::move(reqnroll::files_to_keep(feature), std::inserter(files, files.end()));
    }
    Intake intake(formats(), tape);
    for (const std::string& file : files) intake.read(file);
}

/// Tells the gravest few, and gives the number of errors.
std::size_t tell_findings(const Report& report) {
    constexpr std::size_t most_told = 5;
    constexpr std::size_t widest = 200;
    std::vector<std::string> lines;
    std::size_t errors = 0;
    for (const Severity severity : {Severity::error, Severity::warning}) {
        for (const Diagnosis& diagnosis : report.runs) {
            for (const Finding& finding : diagnosis.findings) {
                if (finding.severity != severity) continue;
                if (severity == Severity::error) ++errors;
                if (!finding.follows.empty()) continue;
                const std::string& assembly = diagnosis.run.assembly;
                lines.push_back(fmt::format("{}[{}]: {}{}{}", name_of(severity), finding.code, assembly,
                                            assembly.empty() ? "" : ": ",
                                            shortened(finding.message, widest)));
            }
        }
    }
    for (std::size_t i = 0; i < std::min(lines.size(), most_told); ++i) tell(lines[i]);
    if (lines.size() > most_told)
        tell(fmt::format("and {}", counted(lines.size() - most_told, "more finding")));
    return errors;
}

void tell_of_no_tests(const CommandLine& command, bool is_python) {
    if (is_python) {
        tell("nothing was captured: no tests were loaded by a Python of 3.8 or later that heeds PYTHONPATH");
    } else {
        tell(fmt::format(
            "nothing was captured: the command started no .NET test runner that wrote a log{}",
            os::program_name(command.program) == "dotnet" ? "" : ". For Python's tests, add --python"));
    }
}

class Record final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.option("-o,--output", output_, "The tape to write; run-DATE-TIME.tape if none is named");
        arguments.flag("--light", light_, "Leave out the NUnit dump, and the discovery after the run");
        arguments.flag("--python", python_,
                       "The command runs Python's tests, though its words do not show it");
        arguments.flag("--check", check_, "Exit with 1 if the command succeeds and a finding is an error");
        arguments.flag("--force", force_, "Replace the tape if it exists");
        arguments.several("COMMAND", misplaced_, "After --, such as: -- dotnet test");
    }

    std::vector<std::string>* foreign_arguments() override { return &words_; }

    Exit run() override {
        if (words_.empty() || !misplaced_.empty())
            throw Error("put the command after --, as in: testtape record -o run.tape -- dotnet test");
        const fs::path tape = output_ ? checked(*output_) : unused_name();
        const CommandLine command{.program = words_.front(), .arguments = {words_.begin() + 1, words_.end()}};
        note_environment();
        const bool is_python = python_ || python::runs_tests(command);
        const Recorded recorded =
            is_python ? python::record(command, tape, tell)
                      : dotnet::record(command, {.tape = tape,
                                                 .light = light_,
                                                 .progress = tells_to_terminal() ? tell : nullptr,
                                                 .warning = tell,
                                                 .keep_companions = keep_features});

        if (recorded.followed && !recorded.has_logs) tell_of_no_tests(command, is_python);
        const std::size_t errors = sum_up(recorded, tape);
        const Ending& ending = recorded.ending;
        if (ending.signal != 0) die_by(ending.signal);
        return check_ && errors > 0 && ending.exit_code == 0 ? Exit::found
                                                             : static_cast<Exit>(ending.exit_code);
    }

private:
    [[nodiscard]] fs::path checked(const std::string& output) const {
        std::error_code ignored;
        if (output == "-" || !fs::path(output).has_filename() || fs::is_directory(output, ignored))
            throw Error(fmt::format("the output must be a file, such as run.tape, and not '{}'", output));
        if (!force_) require_new(output);
        if (!fs::is_directory(fs::absolute(output).parent_path(), ignored))
            throw Error(fmt::format("{}: its folder does not exist. Make it first", output));
        return output;
    }

    /// Gives the number of error findings.
    static std::size_t sum_up(const Recorded& recorded, const fs::path& tape) try {
        Analysis analysis(analyzers());
        std::uint32_t batches = 0;
        tape::read_tape(recorded.tape, analysis, batches);
        const Report report = analysis.report();
        const std::size_t errors = tell_findings(report);
        if (const run::Summary all = run::summarize(report); all.several_suites && all.total() > 0)
            tell("in all, " + run::total_of(all));
        if (recorded.written) {
            const bool is_at_hand = tape.extension() == ".tape" && !tape.has_parent_path();
            tell(fmt::format("recorded {}{}. See: testtape explain{}",
                             counted(report.runs.size(), "run") + " in " + tape.string(),
                             recorded.discovery ? fmt::format(", and then listed the tests in {:.2f} s",
                                                              recorded.discovery->count())
                                                : "",
                             is_at_hand ? "" : " " + typable(tape.string())));
        }
        return errors;
    } catch (const std::exception& error) {
        tell(fmt::format("warning: the run cannot be analysed: {}", error.what()));
        return 0;
    }

    std::vector<std::string> words_;
    std::vector<std::string> misplaced_;
    std::optional<std::string> output_;
    bool light_ = false;
    bool python_ = false;
    bool check_ = false;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_record() { return std::make_unique<Record>(); }

}  // namespace testtape::cli
