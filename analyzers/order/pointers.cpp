#include "analyzers/order/pointers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "analyzers/run/suites.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "schemas/order.hpp"

namespace testtape::order {
namespace {

/// What code says when it meets what another test has left.
constexpr auto leftovers = std::to_array<std::string_view>(
    {"already been added", "already been registered", "already registered", "already been initialized",
     "already initialized", "already in use", "being used by another process",
     "Cannot access a disposed object", "closed TextWriter", "no currently active test",
     "I/O operation on closed file", "Event loop is closed", "UNIQUE constraint failed", "duplicate key",
     "already exists"});

struct Pointer {
    std::size_t run = 0;
    std::string_view test;
    std::string_view sign;  ///< The rest of a sentence about the test.

    [[nodiscard]] std::string command() const { return "testtape bisect " + typable(test); }
};

std::size_t results_of(const Diagnosis& diagnosis) {
    const auto is_decided = [](const TestCase& test) {
        return test.failed() || test.outcome == Outcome::passed;
    };
    return static_cast<std::size_t>(std::ranges::count_if(diagnosis.run.tests, is_decided));
}

/// A run, and what its tape says of the one before it.
class Signs {
public:
    explicit Signs(const Diagnosis& diagnosis) : diagnosis_(&diagnosis), results_(results_of(diagnosis)) {}

    /// `fewest` is the size of the smallest other run in which the test passed.
    [[nodiscard]] std::string_view of(const TestCase& test, std::size_t fewest) const {
        if (test.spread) return "failed in one host, and passed in its suite's own order";
        if (!test.failed()) {
            const bool has_turned = test.outcome == Outcome::passed && is_same_build_ &&
                                    results_ < earlier_results_ &&
                                    earlier_failures_.contains(test.name.view());
            return has_turned ? "passes here, and failed when the same build ran with more tests" : "";
        }
        if (test.report && test.report->label == run::label::order_dependent)
            return "passes by itself, and fails in its suite";
        if (results_ < 2) return {};
        if (!fact(run::fact::seed).empty() && !earlier_failures_.contains(test.name.view()))
            return "failed in a shuffled order";
        if (fewest < results_ || (earlier_results_ < results_ && earlier_passes_.contains(test.name.view())))
            return "fails here, and passed in a run of fewer tests";
        const bool passed_before = earlier_passes_.contains(test.name.view()) ||
                                   (earlier_passes_.empty() && earlier_results_ >= results_ &&
                                    !earlier_failures_.contains(test.name.view()));
        if (is_same_build_ && passed_before)
            return "fails here, and passed in the last run of the same build";
        const std::string_view said = before(trim(test.message()), "\n");
        const bool meets_leftover =
            !starts_ignoring_case(said, "assert") &&
            std::ranges::any_of(leftovers, [&](auto words) { return contains(said, words); });
        return meets_leftover ? "fails as if another test had left something behind" : "";
    }

private:
    using Names = std::set<std::string, std::less<>>;

    [[nodiscard]] std::string fact(std::string_view name) const {
        const auto& records = diagnosis_->run.records;
        return records.empty() || records.front()->provider != run::provider_id
                   ? ""
                   : run::fact_of(*records.front(), name);
    }

    [[nodiscard]] Names names_in(std::string_view name) const {
        const std::vector<std::string> lines = lines_of(fact(name));
        return {lines.begin(), lines.end()};
    }

    const Diagnosis* diagnosis_;
    std::size_t results_;
    bool is_same_build_ = !fact(run::fact::generation).empty();
    std::size_t earlier_results_ =
        static_cast<std::size_t>(parse_integer(fact(run::fact::earlier_results)).value_or(0));
    Names earlier_failures_ = names_in(run::fact::earlier_failures);
    Names earlier_passes_ = names_in(run::fact::earlier_passes);
};

/// For each test that fails in some run, the size of the smallest run in which it passes.
std::map<std::string_view, std::size_t> fewest_beside(const Report& report) {
    std::map<std::string_view, std::size_t> fewest;
    if (report.runs.size() < 2) return fewest;
    for (const Diagnosis& diagnosis : report.runs) {
        for (const TestCase& test : diagnosis.run.tests) {
            if (test.failed()) fewest.emplace(test.name, SIZE_MAX);
        }
    }
    for (const Diagnosis& diagnosis : fewest.empty() ? std::span<const Diagnosis>() : report.runs) {
        const std::size_t twice = 2 * results_of(diagnosis);  // Builds for two targets differ by a few tests.
        for (const TestCase& test : diagnosis.run.tests) {
            const auto failing = test.outcome == Outcome::passed ? fewest.find(test.name) : fewest.end();
            if (failing != fewest.end()) failing->second = std::min(failing->second, twice - 1);
        }
    }
    return fewest;
}

std::vector<Pointer> pointers_in(const Report& report) {
    const auto fewest = fewest_beside(report);
    std::vector<Pointer> pointers;
    for (std::size_t index = 0; index < report.runs.size(); ++index) {
        const Signs signs(report.runs[index]);
        for (const TestCase& test : report.runs[index].run.tests) {
            const auto elsewhere = fewest.find(test.name);
            const std::string_view sign =
                signs.of(test, elsewhere == fewest.end() ? SIZE_MAX : elsewhere->second);
            if (!sign.empty()) pointers.push_back({index, test.name, sign});
        }
    }
    return pointers;
}

void amend_stories(const std::shared_ptr<const Store>& /*store*/, Report& report) {
    std::set<std::size_t> amended;
    for (const Pointer& pointer : pointers_in(report)) {
        if (!amended.insert(pointer.run).second) continue;
        std::vector<StoryLine>& story = report.runs[pointer.run].story;
        story.push_back({"", "order", fmt::format("{} {}", pointer.test, pointer.sign)});
        story.push_back({"", "", "to look for the other test: " + pointer.command()});
    }
}

}  // namespace

Analyzer make_analyzer() { return {{}, amend_stories}; }

void add_pointers(const Report& report, std::vector<TestStory>& stories) {
    for (const Pointer& pointer : pointers_in(report)) {
        for (TestStory& story : stories) {
            const bool is_meant =
                story.name == pointer.test && story.assembly == report.runs[pointer.run].run.assembly;
            if (!is_meant || std::ranges::count(story.stages, "order", &TestStory::Stage::name) > 0) continue;
            story.stages.push_back(
                {"order",
                 {},
                 fmt::format("it {}. To look for the other test: {}", pointer.sign, pointer.command())});
        }
    }
}

std::string pointer_text(const Report& report) {
    const std::vector<Pointer> pointers = pointers_in(report);
    if (pointers.empty()) return {};
    const Pointer& first = pointers.front();
    const std::string more =
        pointers.size() > 1 ? fmt::format(", as may {} more", grouped(pointers.size() - 1)) : "";
    return fmt::format("\n{} {}, so it may depend on another test{}. To look for that test:\n  {}\n",
                       printable(first.test), first.sign, more, printable(first.command()));
}

}  // namespace testtape::order
