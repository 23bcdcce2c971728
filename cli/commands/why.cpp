#include "analyzers/nunit/why.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "analyzers/insight.hpp"
#include "analyzers/reports/answers.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/question.hpp"
#include "cli/reqnroll/selection.hpp"
#include "engine/support/text.hpp"
#include "schemas/followed_run.hpp"

namespace testtape::cli {
namespace {

/// A name that is in more than these is taken for too short.
constexpr std::size_t most_tests = 12;

/// Adds a story for each test that a path which was not loaded is known to hold, and for `query` if it lies
/// there.
void add_unread_tests(const std::string& query, std::vector<TestStory>& stories) {
    std::vector<TestStory> added;
    bool known = std::ranges::count(stories, query, &TestStory::name) > 0;
    for (TestStory& path : stories) {
        for (std::string& name : std::exchange(path.defines, {})) {
            known |= name == query;
            added.emplace_back(path).name = std::move(name);
        }
    }
    for (const TestStory& path : stories) {
        const bool below = query.size() > path.name.size() && query.starts_with(path.name) &&
                           contains(":/.", query.substr(path.name.size(), 1));
        if (path.unread && below && !known) added.emplace_back(path).name = query;
    }
    std::ranges::move(added, std::back_inserter(stories));
}

class Why final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("TEST", test_, "A test's full name, a part of it, or X.feature:LINE");
        question_.inputs().declare(arguments);
        question_.declare(arguments, true);
        arguments.flag("--json", json_, "Print JSON");
    }

    Exit run() override {
        const auto studies = question_.studies_if_any(question_.changes());
        const auto place = feature_place_in(test_);
        std::vector<TestStory> of_own_runs;
        for (const Diagnosis& diagnosis : question_.own_runs().runs) {
            if (!diagnosis.insight) continue;
            std::ranges::move(
                place ? stories_at(*place, diagnosis, question_.ledger()) : diagnosis.insight->stories(),
                std::back_inserter(of_own_runs));
        }
        add_unread_tests(test_, of_own_runs);
        std::vector<TestStory> stories;
        for (const std::string_view name : names_in(studies, of_own_runs)) {
            std::ranges::copy_if(of_own_runs, std::back_inserter(stories),
                                 [&](const TestStory& story) { return story.name == name; });
            for (const nunit::Study& study : studies)
                std::ranges::move(nunit::why(name, study), std::back_inserter(stories));
        }
        print(json_ ? as_json(stories) : as_text(stories));
        return Exit::done;
    }

private:
    [[nodiscard]] std::vector<std::string_view> names_in(const std::vector<nunit::Study>& studies,
                                                         const std::vector<TestStory>& told) const {
        std::vector<std::string_view> names;
        names.reserve(told.size());
        for (const TestStory& story : told) names.push_back(story.name);
        for (const nunit::Study& study : studies)
            std::ranges::copy(nunit::test_names(study), std::back_inserter(names));
        if (const auto place = feature_place_in(test_)) return tests_at(*place, names);
        const bool partial = std::ranges::any_of(
            studies, [](const auto& s) { return !s.derivation || !s.derivation->known.whole; });
        if (partial && names_meant(test_, names).empty()) {
            tell(
                "the dump does not show the tests that its filter left out. Add the D_ dump, or name the "
                "project");
        }
        if (names_meant(test_, names).empty()) tell_scope();
        return tests_meant(test_, names, most_tests);
    }

    void tell_scope() const {
        constexpr std::size_t widest = 300;
        for (const run::SuiteLedger& suite : question_.ledger().suites()) {
            const std::string scope = suite.fact(run::fact::scope);
            if (scope.empty()) continue;
            return tell(fmt::format(
                "the run looked for tests only in {}, so a test elsewhere did not run, and "
                "its name is not in the tape. To see whether it is elsewhere: testtape discover .",
                shortened(scope, widest)));
        }
    }

    std::string test_;
    Question question_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_why() { return std::make_unique<Why>(); }

}  // namespace testtape::cli
