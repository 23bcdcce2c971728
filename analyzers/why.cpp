#include "analyzers/why.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzers/catalogue.hpp"
#include "analyzers/declared/undiscovered.hpp"
#include "analyzers/explainer.hpp"
#include "analyzers/verdict.hpp"
#include "engine/support/text.hpp"
#include "schemas/followed_run.hpp"
#include "schemas/run.hpp"

namespace testtape {
namespace {

std::string file_of(ObservationRef seen) { return std::string(file_name(seen.record().source.name)); }

/// The gravest finding that names the test; null if none does.
const Finding* finding_about(const TestCase& test, const Diagnosis& diagnosis) {
    const auto names_it = [&](const Finding& finding) {
        return std::ranges::find(finding.tests, test.name.view()) != finding.tests.end();
    };
    const auto found = std::ranges::find_if(diagnosis.findings, names_it);
    return found != diagnosis.findings.end() ? &*found : nullptr;
}

std::string execution_in_words(const TestCase& test) {
    if (const ObservationRef result = test.result()) {
        const bool explains = test.outcome != Outcome::failed && test.outcome != Outcome::passed;
        const std::string_view reason = explains || test.executed == false ? trim(test.message()) : "";
        return fmt::format("its outcome in {} is {}{}{}", file_of(result), name_of(result->outcome),
                           reason.empty() ? "" : ": ", reason);
    }
    if (test.start) return fmt::format("it started, and {} has no result for it", file_of(test.start));
    return test.executed == false ? "it never started" : "the evidence has no start and no result for it";
}

/// From the observations alone.
void tell_plainly(const TestCase& test, TestStory& story) {
    const auto tell = [&](const char* stage, std::optional<bool> passed, const char* yes, const char* no) {
        story.stages.push_back({stage, passed, !passed ? "the evidence does not say" : *passed ? yes : no});
    };
    tell("asked for", test.asked, "the request covers it", "the request does not cover it");
    story.stages.push_back({"run", test.executed, execution_in_words(test)});
    if (story.reason.empty() && test.executed != true) story.reason = story.stages.back().text;
    tell("report", test.reported, "its result reached the platform", "no result of it reached the platform");
}

bool is_unread(const TestCase& test) { return test.found && test.found->type == run::unread_type; }

/// A file or a folder that was not loaded stands for each test that its source defines, and for `query` if
/// that lies there.
std::vector<TestStory> stories_of_unread(const std::string& query, const Report& report, bool known) {
    std::vector<TestStory> added;
    std::vector<TestStory> above;
    for (const Diagnosis& diagnosis : report.runs) {
        each_story(diagnosis, is_unread, [&](std::size_t index, const TestStory& path) {
            const Fields fields = diagnosis.run.tests[index].found->fields;
            for (const auto [name, value] : fields) {
                if (name == run::field::defines) added.emplace_back(path).name = value;
            }
            if (query.size() > path.name.size() && query.starts_with(path.name) &&
                contains(":/.", query.substr(path.name.size(), 1)))
                above.emplace_back(path).name = query;
        });
    }
    if (!known && std::ranges::count(added, query, &TestStory::name) == 0)
        std::ranges::move(above, std::back_inserter(added));
    return added;
}

/// The error for which no test of a run has a result, or the finding that it follows from; null if there is
/// none.
const Finding* bar_to_all(const Diagnosis& diagnosis) {
    const auto& findings = diagnosis.findings;
    const auto begun = [](const TestCase& test) { return test.start || test.has_result(); };
    if (std::ranges::any_of(diagnosis.run.tests, begun) || diagnosis.completeness.reported_count > 0U ||
        std::ranges::none_of(findings, fails_beyond_tests))
        return nullptr;
    const auto leads = [](const Finding& each) { return each.follows.empty(); };
    const auto found = std::ranges::find_if(findings, leads);
    return found != findings.end() ? &*found : nullptr;
}

void tell_finding(const Finding& finding, TestStory& story) {
    story.stages.push_back({"finding", {}, finding.code + ": " + finding.message});
    if (!finding.cause.empty()) story.stages.push_back({"cause", {}, finding.cause});
    if (!finding.fixes.empty()) story.stages.push_back({"fix", {}, finding.fixes.front().text});
}

void tell_bar(const Finding& bar, TestStory& story) {
    // A run that broke off may have lost the word of its first tests.
    if (bar.code != rule::run_complete) story.executed = story.reported = false;
    story.reason = "no test has a result: " + bar.message;
    tell_finding(bar, story);
}

TestStory story_of_undiscovered(const std::string& name, const Declared& claim, const Diagnosis& diagnosis) {
    using enum Declared::Weight;
    TestStory story{.name = name, .assembly = diagnosis.run.assembly};
    story.stages.push_back(
        {"code", true, "it is declared in " + (claim.place.empty() ? story.assembly : claim.place)});
    const Finding* bar = bar_to_all(diagnosis);
    if (claim.weight == plain && bar != nullptr) {
        tell_bar(*bar, story);
    } else if (claim.weight == plain && !diagnosis.completeness.assembly) {
        story.reason = "the evidence has no result for it, and does not list the tests that were left out";
    } else {
        story.executed = story.reported = false;
        story.reason = claim.reason.empty() ? "the framework did not discover it" : claim.reason;
        story.stages.push_back({"discovery", false, "the framework does not list it"});
        if (!claim.fix.empty()) story.stages.push_back({"fix", {}, claim.fix});
    }
    return story;
}

/// Of the tests that the code declares and the runs lack, those that `query` may mean. One that its author
/// keeps out on purpose counts only if no other is meant.
std::vector<TestStory> stories_of_undiscovered(const std::string& query, const Report& report,
                                               const Store* inputs, std::vector<std::string_view> names) {
    struct Candidate {
        const Diagnosis* diagnosis;
        Declared claim;
    };
    std::vector<Candidate> candidates;
    std::map<const Store*, declared::Claims> claims;
    for (const Diagnosis& diagnosis : report.runs) {
        const Store* store = inputs != nullptr ? inputs : diagnosis.run.store.get();
        if (store == nullptr) continue;
        for (Declared& claim :
             declared::undiscovered(diagnosis, claims.try_emplace(store, *store).first->second.of(diagnosis)))
            candidates.push_back({&diagnosis, std::move(claim)});
    }
    const auto is_intended = [](const Candidate& each) {
        return each.claim.weight == Declared::Weight::intended;
    };
    const auto add_names = [&](bool intended) {
        for (const Candidate& each : candidates) {
            if (is_intended(each) == intended)
                names.insert(names.end(), each.claim.tests.begin(), each.claim.tests.end());
        }
    };
    add_names(false);
    const auto without_intended = names_meant(query, names);
    add_names(true);
    auto meant = names_meant(query, names);
    if (!without_intended.empty() && std::ranges::find_first_of(meant, without_intended) != meant.end())
        meant = without_intended;
    std::ranges::sort(meant);

    std::vector<TestStory> stories;
    for (const auto& [diagnosis, claim] : candidates) {
        for (const std::string& name : claim.tests) {
            if (std::ranges::binary_search(meant, name))
                stories.push_back(story_of_undiscovered(name, claim, *diagnosis));
        }
    }
    return stories;
}

/// Of the classes and tests that only a framework's warning names.
std::vector<TestStory> stories_of_warned(const std::string& query, const Report& report) {
    std::vector<TestStory> stories;
    for (const Diagnosis& diagnosis : report.runs) {
        for (const Finding& finding : diagnosis.findings) {
            if (finding.code != rule::declared_found && finding.code != rule::ids_unique) continue;
            for (const std::string_view name :
                 names_meant(query, {finding.tests.begin(), finding.tests.end()})) {
                TestStory story{
                    .name = std::string(name), .assembly = diagnosis.run.assembly, .reason = finding.message};
                // Of two tests with one id, one runs.
                if (finding.code == rule::declared_found) story.executed = story.reported = false;
                tell_finding(finding, stories.emplace_back(std::move(story)));
            }
        }
    }
    return stories;
}

/// Where a run came to no test, it is known why this one has no result, though not that there is such a test.
std::vector<TestStory> stories_of_unlisted(const std::string& query, const Report& report) {
    std::vector<TestStory> stories;
    for (const Diagnosis& diagnosis : report.runs) {
        const Finding* bar = diagnosis.run.tests.empty() ? bar_to_all(diagnosis) : nullptr;
        if (bar == nullptr) continue;
        TestStory& story = stories.emplace_back(TestStory{.name = query, .assembly = diagnosis.run.assembly});
        story.stages.push_back({"discovery", {}, "the evidence lists no test, so this name is not checked"});
        tell_bar(*bar, story);
    }
    return stories;
}

/// Why a test may be absent from a report; empty if it has every test.
std::string gap_in(const Report& report) {
    constexpr std::size_t widest = 300;
    for (const Diagnosis& diagnosis : report.runs) {
        for (const Record* record : diagnosis.run.records) {
            const Stated* scope =
                record->provider == run::provider_id ? record->fact(run::fact::scope) : nullptr;
            if (scope == nullptr) continue;
            return fmt::format(
                "the run looked for tests only in {}, so a test elsewhere did not run, and its name is not "
                "in the tape. To see whether it is elsewhere: testtape discover .",
                shortened(scope->text, widest));
        }
    }
    const auto partial = std::ranges::find(report.runs, false,
                                           [](const Diagnosis& each) { return each.completeness.assembly; });
    if (partial == report.runs.end()) return {};
    return partial->explainer && partial->run.records.front()->provider != run::provider_id
               ? "the dump does not show the tests that its filter left out. Add the D_*.dump file, "
                 "or name the project"
               : "the evidence may not name every test of the assembly. A recording does: put  "
                 "testtape record --  before the test command";
}

}  // namespace

void each_story(const Diagnosis& diagnosis, const TestPredicate& wanted,
                const std::function<void(std::size_t, TestStory)>& take) {
    const Narrator narrator = diagnosis.explainer ? diagnosis.explainer->narrator() : Narrator();
    for (std::size_t index = 0; index < diagnosis.run.tests.size(); ++index) {
        const TestCase& test = diagnosis.run.tests[index];
        if (wanted && !wanted(test)) continue;
        TestStory story{.name = test.name,
                        .assembly = diagnosis.run.assembly,
                        .executed = test.executed,
                        .reported = test.reported,
                        .outcome = test.outcome};
        if (test.failed()) story.message = test.message();
        if (narrator) narrator(test, story);
        const bool narrated = !story.stages.empty();
        if (!narrated) tell_plainly(test, story);
        if (narrated && test.passed_on == true && test.reported == false) {
            story.reason = "the adapter passed its result on, and the platform's results lack it";
            story.stages.push_back({"platform", false, "no result of it reached the platform"});
        }
        // To look for each test of a run in each finding would take the product of their sizes.
        const Finding* finding = wanted && !narrated ? finding_about(test, diagnosis) : nullptr;
        if (finding != nullptr) tell_finding(*finding, story);
        take(index, std::move(story));
    }
}

std::vector<TestStory> why(const std::string& query, const Report& report,
                           const std::function<void(std::string_view)>& notice, const Store* inputs) {
    constexpr std::size_t most_tests = 12;  // A name that is in more is taken for too short.
    std::vector<std::string_view> names;
    for (const Diagnosis& diagnosis : report.runs) {
        for (const TestCase& test : diagnosis.run.tests) names.push_back(test.name);
    }
    auto absent = stories_of_unread(query, report, std::ranges::count(names, query) > 0);
    std::ranges::move(stories_of_undiscovered(query, report, inputs, names), std::back_inserter(absent));
    for (const TestStory& story : absent) names.push_back(story.name);
    if (names_meant(query, names).empty()) {
        for (const auto stories_of : {stories_of_warned, stories_of_unlisted}) {
            if (auto stories = stories_of(query, report); !stories.empty()) return stories;
        }
        if (const std::string gap = gap_in(report); !gap.empty()) notice(gap);
    }

    std::vector<TestStory> stories;
    for (const std::string_view name : tests_meant(query, names, most_tests)) {
        for (const Diagnosis& diagnosis : report.runs) {
            each_story(
                diagnosis, [&](const TestCase& test) { return test.name == name; },
                [&](std::size_t /*index*/, TestStory story) { stories.push_back(std::move(story)); });
        }
        std::ranges::copy_if(absent, std::back_inserter(stories),
                             [&](const TestStory& story) { return story.name == name; });
    }
    return stories;
}

}  // namespace testtape
