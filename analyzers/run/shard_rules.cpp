#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/catalogue.hpp"
#include "analyzers/run/rules.hpp"
#include "analyzers/run/suites.hpp"
#include "engine/run/shards.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

/// The shards of one suite. The cases of a method are told apart by their order, since their arguments may be
/// others in each process.
struct ShardSet {
    std::size_t first = 0;  ///< The suite that gets the findings.
    std::size_t of = 0;
    std::set<std::size_t> numbers;
    std::set<std::string> generations;
    std::set<std::optional<Instant>> sessions;
    std::map<std::pair<std::string_view, std::size_t>, std::pair<std::string_view, std::size_t>>
        runs;  ///< The name of each wanted test, and how often it ran.

    void add(const TestRun& run) {
        const Record& suite = *run.records.front();
        // A copy of a tape is the same run.
        if (!sessions.insert(begin_of(*suite.session)).second) return;
        generations.insert(fact_of(suite, fact::generation));
        std::map<std::string_view, std::size_t> twins;
        ObservationRef last;
        for (const TestCase& test : run.tests) {
            // The rows of data of one test count once.
            if (std::exchange(last, test.found) == test.found || !test.found ||
                test.found->fields[field::shard].empty())
                continue;
            const std::string_view name = test.found->full_name;
            const std::string_view method = name.substr(0, name.find_first_of("(["));
            runs.try_emplace({method, twins[method]++}, name, 0).first->second.second +=
                test.report ? 1U : 0U;
        }
    }

    [[nodiscard]] std::vector<std::string> tests_where(const auto& holds) const {
        std::vector<std::string> names;
        for (const auto& [key, test] : runs) {
            if (holds(test.second)) names.emplace_back(test.first);
        }
        return names;
    }
};

void judge(const ShardSet& set, Diagnosis& diagnosis) {
    std::vector<std::size_t> absent;
    for (std::size_t number = 1; number <= set.of; ++number) {
        if (!set.numbers.contains(number)) absent.push_back(number);
    }
    if (set.numbers.size() == 1 && !absent.empty() && set.sessions.size() == 1) {
        for (const Rule& code : {rule::shards_complete, rule::shards_disjoint})
            diagnosis.undetermined.push_back({code, fmt::format("the tapes of all {} shards", set.of)});
        return;
    }
    const std::string apart = set.generations.size() > 1 ? "the shards ran different builds" : "";
    const auto add = [&](const Rule& code, std::vector<std::string> tests, std::string_view what,
                         std::string cause) {
        diagnosis.findings.push_back(
            {.code = code,
             .severity = Severity::error,
             .message = fmt::format("{} {}", counted(tests.size(), "test has", "tests have"), what),
             .cause = std::move(cause),
             .tests = std::move(tests)});
    };
    auto unrun = set.tests_where([](std::size_t count) { return count == 0; });
    auto repeated = set.tests_where([](std::size_t count) { return count > 1; });
    if (unrun.empty() && repeated.empty()) {
        diagnosis.story.push_back(
            {"", "shards", fmt::format("{} of {}", set.numbers.size(), set.of),
             fmt::format("each of {} ran in exactly one", counted(set.runs.size(), "test"))});
    }
    if (!unrun.empty()) {
        add(rule::shards_complete, std::move(unrun), "a result in none of these shards",
            absent.empty()
                ? apart
                : fmt::format("there is no tape of shard {} of {}", fmt::join(absent, ", "), set.of));
    }
    if (!repeated.empty()) {
        add(rule::shards_disjoint, std::move(repeated), "results in several shards",
            set.sessions.size() > set.numbers.size() ? "a shard was run more than once" : apart);
    }
}

}  // namespace

void check_shards(std::span<Diagnosis> diagnoses) {
    std::map<std::tuple<std::string_view, std::string, std::size_t>, ShardSet> sets;
    for (std::size_t i = 0; i < diagnoses.size(); ++i) {
        const Record& suite = *diagnoses[i].run.records.front();
        if (fact_of(suite, fact::shard).empty()) continue;
        const Shard shard = Shard::parse(fact_of(suite, fact::shard));
        ShardSet& set = sets.try_emplace({file_name(path_of(suite)), fact_of(suite, fact::variant), shard.of},
                                         ShardSet{i, shard.of})
                            .first->second;
        set.numbers.insert(shard.number);
        set.add(diagnoses[i].run);
    }
    for (const auto& [key, set] : sets) judge(set, diagnoses[set.first]);
}

}  // namespace testtape::run
