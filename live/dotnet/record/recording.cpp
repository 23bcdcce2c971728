#include "live/dotnet/record/recording.hpp"

#include <fmt/format.h>

#include <exception>
#include <fstream>
#include <map>
#include <ranges>

#include "analyzers/dotnet/doctor/request.hpp"
#include "engine/secrets/masking.hpp"
#include "engine/support/paths.hpp"
#include "engine/support/text.hpp"
#include "live/dotnet/build_facts.hpp"
#include "live/dotnet/doctor/suspicion.hpp"
#include "live/dotnet/record/command_events.hpp"
#include "live/dotnet/record/dump_keeper.hpp"
#include "live/dotnet/record/followed_logs.hpp"
#include "live/dotnet/record/seen_assemblies.hpp"
#include "live/dotnet/record/stand_ins.hpp"
#include "live/dotnet/record/taps.hpp"
#include "live/origin/git.hpp"
#include "live/origin/rerun.hpp"
#include "live/os/conventions.hpp"
#include "live/os/system.hpp"
#include "live/os/temporary_folder.hpp"
#include "live/tape/live_writer.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/dotnet/declared.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

// With the time that a log must stand still before its last record counts, these stay well below a second.
constexpr TimeLimit look_period{50};
constexpr TimeLimit commit_period{200};

/// Whether it went well. Nothing that goes wrong with the recorder may end the run.
bool attempt(const Listener& warning, std::string_view consequence, const auto& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        warning(fmt::format("warning: {}: {}", consequence, error.what()));
        return false;
    }
}

/// Whether a discovery would add nothing: NUnit alone has run the assembly, with no filter and to its end, so
/// that the dump has every test. An application's log does not show all that may choose among them.
bool is_listed(const fs::path& assembly, const std::vector<SeenAssembly>& all) {
    bool has_tree = false;
    bool has_ended = false;
    for (const SeenAssembly& seen : all) {
        if (seen.path != assembly) continue;
        if (seen.is_narrowed || seen.by_application || (seen.began && seen.running > 0)) return false;
        has_tree |= seen.has_tree;
        has_ended |= seen.ended;
    }
    return has_tree && has_ended && adapters_beside(assembly).size() == 1;
}

/// `run` takes the words of `dotnet test`.
origin::Rerun rerun_of(const CommandLine& command) {
    if (os::program_name(command.program) != "dotnet" || command.arguments.empty() ||
        command.arguments.front() != "test")
        return {};
    std::vector<std::string> words(command.arguments.begin() + 1, command.arguments.end());
    std::vector<std::string> targets;
    std::vector<std::string> whole = command.arguments;
    whole.insert(whole.begin(), "dotnet");
    const std::string target = doctor::Request::parse(whole).target();
    for (const std::string& word : words) {
        if (is_target(word) || word == target) targets.push_back(word);
    }
    return {std::move(words), targets};
}

/// All that needs the temporary folder.
class Follower {
public:
    Follower(const RecordOptions& options, tape::LiveWriter& tape, SeenAssemblies& sink,
             CommandEvents& command)
        : options_(&options), tape_(&tape), sink_(&sink), command_(&command) {}

    CommandLine prepare(const CommandLine& command) {
        CommandLine tapped = prepare_for_recording(command, workspace_, !options_->light);
        take_notes();  // An older dump must be read before the run can replace it.
        return tapped;
    }

    void catch_up() {
        take_notes();
        for (const Deadline end(commit_period / 2); logs_.catch_up() && !end.passed();) take_notes();
        watch_new_assemblies();
    }

    /// In case we are killed before the end.
    void commit_dumps() {
        for (const Dump& dump : dumps_.at_rest()) {
            tape::TapeWriter stopgap;
            secrets::Masking masking(stopgap);
            dump.read_into(masking);
            tape_->commit_stopgap(stopgap.close());
        }
    }

    void finish() {
        take_notes();
        logs_.finish();
        watch_new_assemblies();
        for (const SeenAssembly& seen : sink_->all()) {
            leave_if_wanted(seen);
            attempt(options_->warning, "your --diagnostic log is lost", [&] { hand_over_log(seen); });
        }
        for (const Dump& dump : dumps_.finish())
            attempt(options_->warning, "a dump is left out", [&] { dump.read_into(*sink_); });
        for (const fs::path& assembly : dumps_.shared()) {
            if (!fs::exists(assembly.parent_path() / "NUnit3.TestAdapter.dll")) continue;
            options_->warning(
                fmt::format("the tape lacks the NUnit dump of {}, since another recording ran it too",
                            assembly.filename().string()));
        }
    }

    [[nodiscard]] const TemporaryFolder& folder() const { return folder_; }
    [[nodiscard]] std::string build_error() const { return first_build_error(workspace_); }
    [[nodiscard]] bool has_logs() const { return !logs_.empty(); }

    /// Adds how the projects of the last few commands are set up, where that may explain their runs.
    void examine_suspects() {
        constexpr std::size_t most = 3;
        std::map<fs::path, Turnout> turnouts;
        for (const SeenAssembly& seen : sink_->all()) {
            turnouts[seen.path].has_tests |= seen.has_tests;
            turnouts[seen.path].by_application |= seen.by_application;
        }
        std::vector<TestCall> examined;
        for (const TestCall& call : calls_ | std::views::reverse) {
            if (examined.size() == most || std::ranges::count(examined, call) > 0 ||
                !is_suspect(call, turnouts))
                continue;
            examine_if_possible(examined.emplace_back(call), "after", *sink_);
        }
    }

    /// How to find the tests of each assembly as its first run would have, had it no filter. Someone who has
    /// stopped the command waits only for the assemblies that were under way.
    [[nodiscard]] std::map<fs::path, DiscoverOptions> discoveries(bool was_stopped) const {
        const std::vector<SeenAssembly> all = sink_->all();
        std::map<fs::path, DiscoverOptions> discoveries;
        for (const SeenAssembly& seen : all) {
            if (!seen.began || seen.only_listed || discoveries.contains(seen.path)) continue;
            if ((was_stopped && seen.ended && seen.running <= 0) || is_listed(seen.path, all)) continue;
            DiscoverOptions& options = discoveries[seen.path];
            options = {.testing_platform = seen.by_application, .progress = options_->progress};
            std::string environment;
            for (const SeenAssembly& same : all) {
                if (same.path != seen.path) continue;
                if (environment.empty()) environment = logs_.environment_in(same.source);
                if (options.settings.empty() && !same.seed.empty())
                    options.settings = {{"NUnit.RandomSeed", same.seed}};
            }
            options.settings_file = settings_of(seen, environment);
        }
        return discoveries;
    }

private:
    void take_notes() {
        std::ifstream notes(workspace_.notes(), std::ios::binary);
        notes.seekg(notes_read_);
        for (std::string line; std::getline(notes, line) && !notes.eof(); notes_read_ = notes.tellg()) {
            if (const auto note = Note::parse(line)) take(*note);
        }
    }

    void take(const Note& note) {
        logs_.take(note);
        if (note.kind == Note::Kind::secret) learn_secret(note.text);
        if (note.kind == Note::Kind::call) calls_.push_back(TestCall::decoded(note.text));
        if (note.kind == Note::Kind::sdk) command_->state_sdk(note.text);
        if (note.kind == Note::Kind::wanted_dump) dumps_.leave(note.text);
        if (note.kind == Note::Kind::busy_dump) dumps_.forgo(note.text);
        if (note.kind == Note::Kind::assembly && !options_->light)
            dumps_.watch(note.text, DumpKeeper::FileTime(DumpKeeper::FileTime::duration(note.time)));
    }

    void watch_new_assemblies() {
        const std::vector<fs::path> assemblies = sink_->take_new();
        if (assemblies.empty() || options_->light) return;
        for (const SeenAssembly& seen : sink_->all()) leave_if_wanted(seen);
        for (const fs::path& assembly : assemblies) dumps_.watch(assembly, std::nullopt);
    }

    /// Settings that we did not get to see may ask for the dump.
    void leave_if_wanted(const SeenAssembly& seen) {
        if (const auto file = seen.option("settings"); file && !is_ours(*file)) dumps_.leave(seen.path);
    }

    [[nodiscard]] bool is_ours(const fs::path& file) const { return lies_in(file, workspace_.root()); }

    /// Our variable overrules an application's options. So a log that the user asked for goes where the
    /// application would have put it.
    void hand_over_log(const SeenAssembly& seen) const {
        if (!seen.option("diagnostic")) return;
        const fs::path log = logs_.file_of(seen.source);
        if (!is_ours(log)) return;
        const fs::path folder =
            seen.option("diagnostic-output-directory")
                .value_or(seen.option("results-directory")
                              .value_or((seen.path.parent_path() / "TestResults").string()));
        fs::create_directories(folder);
        fs::copy_file(log, folder / log.filename(), fs::copy_options::skip_existing);
    }

    [[nodiscard]] fs::path settings_of(const SeenAssembly& seen, std::string_view environment) const {
        if (seen.by_application)
            return seen.option("settings").value_or(inherited_application_settings(workspace_).string());
        if (seen.settings.empty()) return {};
        return workspace_.store(
            ".runsettings",
            replaced(seen.settings, "<EnvironmentVariables></EnvironmentVariables>", environment));
    }

    const RecordOptions* options_;
    tape::LiveWriter* tape_;
    SeenAssemblies* sink_;
    CommandEvents* command_;
    TemporaryFolder folder_;
    Workspace workspace_{folder_.path()};
    std::vector<TestCall> calls_;
    std::streamoff notes_read_ = 0;
    FollowedLogs logs_{workspace_, *sink_};
    DumpKeeper dumps_{workspace_};
};

class Recording {
public:
    Recording(const CommandLine& command, const RecordOptions& options)
        : command_(&command), options_(&options), tape_(options.tape) {}

    Recorded run() {
        write([&] { tape_.open(); });
        CommandEvents events(*command_, sink_);
        attempt(options_->warning, "the tape lacks the commit",
                [&] { events.state_origin(origin::Survey().facts()); });
        events.state_origin(rerun_of(*command_).facts());
        write([&] { tape_.commit(); });

        std::optional<Follower> follower;
        CommandLine tapped = *command_;
        following_ = attempt(options_->warning, "the command runs unrecorded", [&] {
            tapped = follower.emplace(*options_, tape_, sink_, events).prepare(*command_);
        });
        Recorded recorded{
            .ending = run_in_foreground(
                tapped, look_period, [&] { tick(follower); }, follower ? &follower->folder() : nullptr)};
        const Instant end = now();

        follow([&] { follower->finish(); });
        if (recorded.ending.exit_code != 0)
            follow([&] { events.state_build_error(follower->build_error()); });
        events.end(recorded.ending, end);
        attempt(options_->warning, "the tape lacks files that explain its results",
                [&] { keep_companions(events); });
        write([&] { tape_.commit(); });
        recorded.followed = following_;
        recorded.has_logs = follower && follower->has_logs();
        const bool was_stopped = recorded.ending.stopped_by != 0 || recorded.ending.signal != 0;
        if (!was_stopped) follow([&] { follower->examine_suspects(); });
        if (following_ && !options_->light) {
            attempt(options_->warning, "the tape lacks the full list of tests",
                    [&] { recorded.discovery = discover_all(follower->discoveries(was_stopped)); });
        }
        recorded.written =
            attempt(options_->warning, "the tape lacks some or all of the run", [&] { tape_.close(); });
        recorded.tape = tape_.bytes();
        return recorded;
    }

private:
    void write(const auto& work) {
        attempt(options_->warning, "the run goes on, and its tape waits for the end", work);
    }

    void follow(const auto& work) {
        following_ = following_ && attempt(options_->warning, "the rest of the run is not recorded", work);
    }

    void keep_companions(CommandEvents& events) {
        std::set<fs::path> assemblies;
        for (const SeenAssembly& seen : sink_.all()) {
            if (seen.began && !seen.only_listed) assemblies.insert(seen.path);
        }
        for (const fs::path& assembly : assemblies) state_declared(assembly, assembly, sink_);
        events.state_origin(build_facts(std::vector(assemblies.begin(), assemblies.end())));
        if (options_->keep_companions) options_->keep_companions(assemblies, sink_);
    }

    void tick(std::optional<Follower>& follower) {
        follow([&] { follower->catch_up(); });
        if (!next_commit_.passed()) return;
        next_commit_ = Deadline(commit_period);
        write([&] {
            tape_.commit();
            if (following_) follower->commit_dumps();
        });
    }

    std::optional<std::chrono::duration<double>> discover_all(
        const std::map<fs::path, DiscoverOptions>& discoveries) {
        if (discoveries.empty()) return std::nullopt;
        const auto start = std::chrono::steady_clock::now();
        // A source of test cases may read them.
        for (const auto& [name, value] : variables_set_by(*command_)) set_environment(name, value);
        for (const auto& entry : discoveries) {
            throw_if_interrupted();
            attempt(options_->warning, "the tape lacks a full list of tests",
                    [&] { discover(entry.first, entry.second, sink_); });
            write([&] { tape_.commit(); });
        }
        return std::chrono::steady_clock::now() - start;
    }

    const CommandLine* command_;
    const RecordOptions* options_;
    tape::LiveWriter tape_;
    secrets::Masking masking_{tape_};
    SeenAssemblies sink_{masking_};
    bool following_ = false;
    Deadline next_commit_{commit_period};
};

}  // namespace

Recorded record(const CommandLine& command, const RecordOptions& options) {
    survive_failed_writes();
    return Recording(command, options).run();
}

}  // namespace testtape::dotnet
