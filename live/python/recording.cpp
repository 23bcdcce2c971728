#include "live/python/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <iterator>
#include <optional>
#include <span>
#include <sstream>

#include "engine/secrets/masking.hpp"
#include "engine/support/text.hpp"
#include "live/origin/git.hpp"
#include "live/os/conventions.hpp"
#include "live/os/deadline.hpp"
#include "live/python/pipe.hpp"
#include "live/python/scripts.hpp"
#include "live/tape/live_writer.hpp"
#include "recorder/python/transcript.hpp"
#include "recorder/secrets/arguments.hpp"
#include "schemas/run.hpp"

namespace testtape::python {
namespace {

constexpr TimeLimit commit_period{400};

std::vector<std::string> words_of(const CommandLine& command) {
    std::vector<std::string> words = command.arguments;
    words.insert(words.begin(), command.program.string());
    return words;
}

/// The scripts of the VS Code extension speak for themselves.
bool is_extensions(std::string_view word) {
    return contains(word, "vscode_pytest") || contains(replaced(word, "\\", "/"), "unittestadapter/");
}

/// How many of its first arguments belong to `env`.
std::size_t words_for_env(const CommandLine& command) {
    if (command.program.filename() != "env") return 0;
    const auto own = [](const std::string& word) { return word.starts_with('-') || contains(word, "="); };
    return static_cast<std::size_t>(std::ranges::find_if_not(command.arguments, own) -
                                    command.arguments.begin());
}

/// Without the values of variables, which may be secrets.
std::string line_of(const CommandLine& command) {
    std::vector<std::string> words = secrets::note_command(command);
    for (std::string& word : words) word = shell_quoted(word);
    return fmt::format("{}", fmt::join(words, " "));
}

class Recording {
public:
    Recording(const std::filesystem::path& tape, const std::function<void(std::string_view)>& warning)
        : warning_(&warning), tape_(tape) {}

    Recorded run(const CommandLine& command) {
        write([&] { tape_.open(); });
        run::Journal journal(masking_, "(command)", now());
        journal.state(0, run::fact::command_line, line_of(command));
        attempt("the tape lacks the commit", [&] {
            for (auto& [name, value] : origin::Survey().facts()) journal.state(0, name, std::move(value));
        });
        write([&] { tape_.commit(); });
        Transcript transcript(journal);

        CommandLine tapped = command;
        const bool prepared =
            attempt("the command runs unrecorded", [&] { tapped = prepare(command, transcript); });
        if (!prepared) pipe_.reset();
        Recorded recorded{
            .ending = run_in_foreground(tapped, wait_slice, [&] { tick(); }, folder_ ? &*folder_ : nullptr)};
        follow([&] { pipe_->finish(); });

        const Ending& ending = recorded.ending;
        const bool whole = transcript.finish(now());
        const bool died = !whole && ending.stopped_by == 0 && transcript.interruption().empty();
        if (ending.stopped_by != 0) {
            journal.cancel(fmt::format("the command was sent signal {}", ending.stopped_by), now());
        } else if (!transcript.interruption().empty()) {
            journal.cancel(transcript.interruption(), now());
        } else if (died && pipe_) {
            // From this code on, a shell or `timeout` reports how its child was ended.
            constexpr int first_of_wrappers = 124;
            const bool exited = ending.signal == 0 && ending.exit_code < first_of_wrappers;
            transcript.mourn(fmt::format("Python ended before its run did, and the command {} {}{}",
                                         ending.signal != 0 ? "was ended by signal" : "exited with code",
                                         ending.signal != 0 ? ending.signal : ending.exit_code,
                                         exited ? ", as after a call of os._exit" : ""),
                             now());
        }
        journal.state(0, run::fact::exit_code, std::to_string(ending.exit_code));
        if ((whole || died) && pipe_) journal.end(now());
        recorded.followed = pipe_.has_value();
        recorded.has_logs = transcript.runs() > 0;
        pipe_.reset();
        recorded.written = attempt("the tape lacks some or all of the run", [&] { tape_.close(); });
        recorded.tape = tape_.bytes();
        return recorded;
    }

private:
    CommandLine prepare(CommandLine command, Transcript& transcript) {
        const std::filesystem::path path = folder_.emplace().path() / "pipe";
        pipe_.emplace(path, [&transcript](Message& message) {
            if (auto* listing = std::get_if<Listing>(&message.what))
                secrets::note_arguments(std::move(listing->arguments));
            transcript.take(message, now());
        });
        command.variables["TEST_RUN_PIPE"] = path.string();
        if (std::ranges::any_of(command.arguments, is_extensions)) return command;

        const std::filesystem::path scripts = unpack_scripts(*folder_);
        command.variables["TESTTAPE_REQUEST"] = "record";
        lead_to_scripts(command.variables, scripts);
        constexpr std::string_view assignment = "PYTHONPATH=";
        for (std::string& word : std::span(command.arguments).first(words_for_env(command))) {
            if (word.starts_with(assignment))
                word = std::string(assignment) + os::prepended(scripts, word.substr(assignment.size()));
        }
        return command;
    }

    /// Whether it went well. Nothing that goes wrong with the recorder may end the run.
    bool attempt(std::string_view consequence, const std::function<void()>& work) const {
        try {
            work();
            return true;
        } catch (const std::exception& error) {
            (*warning_)(fmt::format("warning: {}: {}", consequence, error.what()));
            return false;
        }
    }

    void write(const std::function<void()>& work) const {
        attempt("the run goes on, and its tape waits for the end", work);
    }

    /// A pipe that nobody reads is closed, or the tests would wait for ever.
    void follow(const std::function<void()>& work) {
        if (pipe_ && !attempt("the rest of the run is not recorded", work)) pipe_.reset();
    }

    void tick() {
        follow([&] { pipe_->catch_up(); });
        if (!next_commit_.passed()) return;
        next_commit_ = Deadline(commit_period);
        write([&] { tape_.commit(); });
    }

    const std::function<void(std::string_view)>* warning_;
    tape::LiveWriter tape_;
    secrets::Masking masking_{tape_};
    std::optional<TemporaryFolder> folder_;
    std::optional<Pipe> pipe_;
    Deadline next_commit_{commit_period};
};

}  // namespace

bool runs_tests(const CommandLine& command) {
    std::vector<std::string> words;
    for (const std::string& word : words_of(command)) {
        std::istringstream parts(word);  // It may be a shell's script.
        words.insert(words.end(), std::istream_iterator<std::string>(parts), {});
    }
    if (std::ranges::count(words, "dotnet", os::program_name) > 0) return false;
    bool after_python = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string name = os::program_name(words[i]);
        const std::string_view next = i + 1 < words.size() ? std::string_view(words[i + 1]) : "";
        if (name == "pytest" || name == "py.test" || name == "pytest-3" || name == "py.test-3" ||
            name == "-mpytest" || name == "-munittest" || (name == "-m" && next == "unittest") ||
            is_extensions(words[i])) {
            return true;
        }
        if (next == "test" && (name == "manage.py" || name == "django-admin" || name == "django"))
            return true;
        if (after_python && name.ends_with(".py") &&
            (name.starts_with("test") || name.ends_with("_test.py") || name == "runtests.py"))
            return true;
        after_python |= name.starts_with("python");
    }
    return false;
}

Recorded record(const CommandLine& command, const std::filesystem::path& tape,
                const std::function<void(std::string_view)>& warning) {
    survive_failed_writes();
    return Recording(tape, warning).run(command);
}

}  // namespace testtape::python
