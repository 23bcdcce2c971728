#include "live/run/watch.hpp"

#include <fmt/format.h>

#include <cctype>
#include <chrono>
#include <filesystem>
#include <optional>

#include "engine/support/text.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/keyboard.hpp"
#include "live/run/watched_files.hpp"
#include "live/terminal.hpp"

namespace testtape {
namespace {

class Rounds {
public:
    Rounds(const Watch::Work& work, WatchedFiles files)
        : work_(&work), files_(std::move(files)), choice_(work.choice != nullptr ? work.choice : &given_) {
        given_ = *choice_;
    }

    Exit run() {
        do {
            do_round();
            if (output_is_closed()) break;
            files_.end_round(work_->inputs ? work_->inputs() : std::set<std::string>());
            invite();
        } while (await());
        return exit_;
    }

private:
    void do_round() {
        exit_ = Exit::unusable;
        try {
            exit_ = work_->round(has_failures_);
        } catch (const Interrupted&) {
            throw;
        } catch (const Error& error) {
            return tell(error.what());
        }
        has_failures_ = exit_ == Exit::found;
        if (has_failures_ || !choice_->failed) return;
        choice_->failed = false;
        tell("the failed tests pass now, so the next round runs the others too");
    }

    void invite() const {
        const std::string chosen = choice_->text();
        tell(fmt::format(
            "watching {}{}. Press {}Enter to repeat, or q to quit", counted(files_.sources(), "file"),
            chosen.empty() ? "" : ", for " + chosen,
            work_->choice != nullptr ? "a for all tests, f for the failed ones, / for a filter, " : ""));
    }

    /// False if the user quits.
    bool await() {
        using Clock = std::chrono::steady_clock;
        for (;;) {
            const auto began = Clock::now();
            if (const std::vector<std::string> files = files_.take_changes(); !files.empty()) {
                const std::string first = std::filesystem::proximate(files.front()).string();
                advise("\n");
                tell(files.size() == 1 ? first + " has changed"
                                       : fmt::format("{} and {} have changed", first,
                                                     counted(files.size() - 1, "more file")));
                return true;
            }
            // A large tree is looked at less often.
            const auto pause = TimeLimit(40) + std::chrono::ceil<TimeLimit>(10 * (Clock::now() - began));
            const int key = std::tolower(static_cast<unsigned char>(key_within(pause).value_or(0)));
            if (key == 'q') return false;
            if (key == '\n' || (work_->choice != nullptr && choose_by(key))) return true;
        }
    }

    /// Whether the key asks for a round.
    bool choose_by(int key) {
        if (key == 'f') {
            if (!has_failures_) tell("no test has failed in the last round");
            choice_->failed = has_failures_;
            return has_failures_;
        }
        if (key != 'a' && key != '/') return false;
        // A filter or a category on the command line may keep out tests that must not run here.
        *choice_ = given_;
        choice_->names.clear();
        choice_->failed = false;
        if (key == 'a') return true;
        advise("Filter, as for --filter (a part of a name will do; nothing for all tests): ");
        if (const std::string filter(trim(typed_line())); !filter.empty()) choice_->filter = filter;
        return true;
    }

    const Watch::Work* work_;
    WatchedFiles files_;
    Choice given_;
    Choice* choice_;
    Exit exit_ = Exit::unusable;
    bool has_failures_ = false;
};

}  // namespace

void Watch::declare(Flags& arguments) {
    arguments.flag("--watch", wanted_, "Do it again whenever a file changes, until q or Ctrl+C");
    arguments.repeated("--watch-pattern", patterns_,
                       "Watch only the files that match this, such as '*.py'; may be repeated");
}

Exit Watch::repeat(const std::vector<std::string>& targets, const Work& work) const {
    return is_wanted() ? Rounds(work, {targets, patterns_}).run() : work.round(false);
}

}  // namespace testtape
