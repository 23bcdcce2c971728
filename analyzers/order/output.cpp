#include "analyzers/order/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "analyzers/reports/json_values.hpp"
#include "analyzers/reports/wording.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"

namespace testtape::order {
namespace {

using bisect::Verdict;

struct Words {
    std::string_view name;  ///< For JSON.
    std::string_view headline;
    std::string_view advice;
};

/// By verdict.
constexpr std::array<Words, 9> verdict_words = {{
    {"undetermined", "could not be judged", ""},
    {"broken", "passes alone, and fails after {tests}",
     "Look there for what is changed and not put back, such as a static field, a variable of the "
     "environment, "
     "the culture, a cache or a shared fixture."},
    {"needs", "fails alone, and passes after {tests}",
     "It relies on something that is set up there. Move that into its own set-up."},
    {"fails-alone", "fails alone, so no earlier test is to blame",
     "If it does pass at times, look for a file or a database that outlasts a run."},
    {"random", "fails at random, so no test is to blame",
     "Trials of the same tests in the same order ended differently. Look for the clock, random numbers, "
     "threads, the network, or the order of a hash table."},
    {"lingers", "changed its result during the trials, and has kept the new one, also alone",
     "Some test leaves something outside the process, such as a file or a row in a database. No search can "
     "name it while that stays. Look at what this test reads, and remove it."},
    {"race", "looks like a race: it passes alone and one at a time, and fails while tests run side by side",
     "It shares something with a test that runs at the same moment. Mark it as not parallel to confirm "
     "that."},
    {"whole-run",
     "passes alone and in every order tried, and fails only in the framework's own run of all the tests",
     "Look at what the whole suite shares, such as its set-up or code that runs when a file is loaded."},
    {"passes", "passes alone and after the other tests", ""},
}};

const Words& words_for(const Bisection& found) {
    return verdict_words.at(static_cast<std::size_t>(found.answer.verdict));
}

std::string_view advice_for(const Bisection& found) {
    if (found.interrupted) return "The search was interrupted, so this is not confirmed.";
    if (!found.answer.settled && !found.culprits.empty())
        return "It takes many of them together, as when memory or a pool runs out, so the search ends here.";
    if (found.answer.verdict != Verdict::passes || !found.failed_before) return words_for(found).advice;
    return found.had_other_hosts || found.answer.overlapped
               ? "It failed while tests ran side by side, so it looks like a race. Or else it fails at "
                 "random, "
                 "and seldom, or has been mended since."
               : "It may fail at random, and seldom; or on something of the machine where it failed; or it "
                 "has "
                 "been mended since.";
}

std::string tests_in_words(const Bisection& found) {
    const std::size_t count = found.culprits.size();
    if (!found.answer.settled) return fmt::format("{}, the smallest set so far:", counted(count, "test"));
    return count == 1 ? "this test:" : fmt::format("these {} tests together:", count);
}

std::string failure_text(std::string_view message, bool all) {
    constexpr int most_lines = 4;
    std::string text;
    for (int lines = 0; !message.empty() && (all || lines < most_lines);) {
        const std::string line = printable(trim(take_line(message)));
        if (line.empty()) continue;
        text += fmt::format("  {}\n", all ? line : shortened(line, 200));
        ++lines;
    }
    return text;
}

}  // namespace

std::string as_text(const Bisection& bisection, bool all) {
    constexpr std::size_t most_named = 10;
    const std::size_t named =
        all ? bisection.culprits.size() : std::min(bisection.culprits.size(), most_named);
    const bool is_open = bisection.interrupted && bisection.answer.verdict == Verdict::fails_alone;
    std::string text =
        fmt::format("{} {}\n", printable(bisection.test),
                    is_open ? "fails alone. Whether it needs another test is still open"
                            : replaced(words_for(bisection).headline, "{tests}", tests_in_words(bisection)));
    const auto add = [&](std::string_view title, const std::string& lines) {
        if (!lines.empty()) text += fmt::format("\n{}{}{}", title, title.empty() ? "" : "\n", lines);
    };
    const auto indented = [](const std::string& line) {
        return line.empty() ? "" : fmt::format("  {}\n", printable(line));
    };
    for (const std::string& name : std::span(bisection.culprits).first(named)) text += indented(name);
    if (named < bisection.culprits.size())
        text += fmt::format("  and {} more (--all lists them, with a command)\n",
                            grouped(bisection.culprits.size() - named));
    add("It fails with:", failure_text(bisection.failure, all));
    if (named == bisection.culprits.size()) {
        add("To see it fail:", indented(bisection.failing_command));
        add("To see it pass:", indented(bisection.passing_command));
    }
    add("Not all could be tried:", indented(all ? bisection.obstacle : shortened(bisection.obstacle, 400)));
    if (const std::string_view advice = advice_for(bisection); !advice.empty())
        text += fmt::format("\n{}\n", advice);
    return text + fmt::format("\n{} in {}; the test failed {} of {}\n", counted(bisection.trials, "trial"),
                              duration_text(bisection.duration), bisection.answer.failures,
                              counted(bisection.answer.failures + bisection.answer.passes, "time"));
}

std::string as_json(const Bisection& bisection) {
    const Json all = {{"format", 1},
                      {"test", bisection.test},
                      {"assembly", bisection.suite},
                      {"verdict", words_for(bisection).name},
                      {"culprits", bisection.culprits},
                      {"confirmed", bisection.answer.settled},
                      {"interrupted", bisection.interrupted},
                      {"message", or_null(bisection.failure)},
                      {"command", or_null(bisection.failing_command)},
                      {"passing_command", or_null(bisection.passing_command)},
                      {"obstacle", or_null(bisection.obstacle)},
                      {"trials", bisection.trials},
                      {"passed", bisection.answer.passes},
                      {"failed", bisection.answer.failures},
                      {"seconds", to_seconds(bisection.duration)}};
    return text_of(all, 2) + '\n';
}

}  // namespace testtape::order
