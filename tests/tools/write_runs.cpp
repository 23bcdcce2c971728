// Writes tapes as `testtape run` would have left them, for histories too long or too odd to run. Standard
// input has for each tape, with text in double quotes and a backslash before a quote or a backslash:
//
//     "FILE" "SUITE" "VARIANT" "GENERATION" STARTED ENDED COUNT
//     "NAME" ATTEMPTS TICKS                                         (COUNT times)
//
// STARTED is in ticks, or 0 for no date, and ENDED is 1 or 0. ATTEMPTS has a letter for each: p for passed, f
// for failed and s for skipped. TICKS is the duration of each, or -1 for none.

#include <iomanip>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "engine/run/journal.hpp"
#include "engine/tape/tape_writer.hpp"
#include "live/os/file_writing.hpp"

namespace {

using namespace testtape;

Result result_of(char attempt, std::int64_t ticks) {
    Result result{.outcome = attempt == 'p' ? Outcome::passed : Outcome::failed};
    if (attempt == 's') result.outcome = Outcome::skipped;
    if (ticks >= 0) result.duration = Ticks(ticks);
    return result;
}

void write_run(const std::string& file, std::istream& input) {
    run::Suite suite{.framework = "nunit"};
    std::int64_t started = 0;
    bool ended = false;
    std::size_t count = 0;
    input >> std::quoted(suite.path) >> std::quoted(suite.variant) >> std::quoted(suite.generation);
    input >> started >> ended >> count;
    std::vector<std::pair<std::string, std::int64_t>> verdicts(count);
    for (auto& [attempts, ticks] : verdicts) {
        Test test{.id = std::to_string(suite.items.size())};
        input >> std::quoted(test.full_name) >> attempts >> ticks;
        suite.items.push_back({.test = std::move(test)});
    }

    const Instant now{Ticks(started)};
    tape::TapeWriter tape;
    run::Journal journal(tape, "testtape run", now);
    const RunId id = journal.add(suite, now);
    for (std::size_t i = 0; i < count; ++i) {
        std::size_t number = 0;
        for (const char attempt : verdicts[i].first)
            journal.finish(id, suite.items[i].test, "", result_of(attempt, verdicts[i].second), 1, ++number,
                           now);
    }
    if (ended) journal.end(now);
    write_atomically(file, tape.close());
}

}  // namespace

int main() try {
    std::ios::sync_with_stdio(false);
    for (std::string file; std::cin >> std::quoted(file);) write_run(file, std::cin);
    return std::cin.eof() ? 0 : 2;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
