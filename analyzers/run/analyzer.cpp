#include "analyzers/run/analyzer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/run/early_end.hpp"
#include "analyzers/run/insight.hpp"
#include "analyzers/run/rules.hpp"
#include "schemas/followed_run.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

class RunAnalyzer final : public Analyzer {
public:
    void take(const Event& event, const Catalog& catalog) override { fold_->take(event, catalog); }
    void add_to(testtape::Report& report) const override { add_runs(fold_, report); }

private:
    std::shared_ptr<LedgerFold> fold_ = std::make_shared<LedgerFold>();
};

std::size_t how_many(const std::vector<TestCase>& tests, const auto& holds) {
    return static_cast<std::size_t>(std::ranges::count_if(tests, holds));
}

ChainStep chain_of(const SuiteLedger& suite, const TestRun& run, bool listing) {
    const auto number = [](std::size_t value) { return static_cast<std::int64_t>(value); };
    const std::optional<std::string>& filter = suite.filter ? suite.filter : suite.session->filter;
    ChainStep outer{.name = listing ? "DiscoverTests" : "RunTests",
                    .finished = run.complete,
                    .filter_in = filter,
                    .time = suite.begin};
    if (suite.begin && suite.last) outer.duration = *suite.last - *suite.begin;
    outer.steps.push_back({.name = "Explore",
                           .counts = {{"found", std::ranges::count_if(suite.entries, &Entry::is_asked)},
                                      {"in_assembly", number(suite.entries.size())}}});
    if (listing) return outer;
    outer.steps.push_back({.name = "EngineRun",
                           .finished = run.complete,
                           .counts = {{"executed", number(how_many(run.tests, [](const TestCase& t) {
                                           return t.executed == true;
                                       }))}}});
    outer.steps.push_back(
        {.name = "TestOutput", .counts = {{"reported", number(how_many(run.tests, [](const TestCase& t) {
                                               return t.reported == true;
                                           }))}}});
    return outer;
}

std::string tally_of(const std::vector<TestCase>& tests) {
    const auto with = [&](Outcome outcome) {
        return how_many(tests, [&](const TestCase& t) { return t.outcome == outcome; });
    };
    const std::size_t unrun =
        how_many(tests, [](const TestCase& t) { return t.asked == true && t.outcome == Outcome::not_run; });
    return fmt::format("{} passed, {} failed, {} skipped{}", grouped(with(Outcome::passed)),
                       grouped(with(Outcome::failed)), grouped(with(Outcome::skipped) + with(Outcome::other)),
                       unrun > 0 ? fmt::format(", {} not run", grouped(unrun)) : "");
}

void tell_story(const SuiteLedger& suite, bool listing, Diagnosis& diagnosis) {
    using enum StoryLine::Settles;
    const ChainStep& outer = diagnosis.run.steps.front();
    const auto asked = static_cast<std::size_t>(std::ranges::count_if(suite.entries, &Entry::is_asked));
    const std::string shard = suite.fact(fact::shard);
    const bool narrowed = asked < suite.entries.size() && shard.empty();
    const std::string unfiltered = narrowed ? "a selection" : "all tests";
    const std::string scope = suite.facts.find(fact::scope) != nullptr ? suite.fact(fact::scope) : "";
    const std::string platform = suite.fact(fact::platform);
    diagnosis.headline = {suite.fact(fact::framework) + (platform.empty() ? "" : " on " + platform)};
    if (!shard.empty()) diagnosis.headline.push_back("shard " + shard);
    diagnosis.story = {
        {outer.name, "asked for", outer.filter_in.value_or(scope.empty() ? unfiltered : scope)},
        {"Explore", "discovery", "",
         fmt::format("{} of {}", grouped(asked), counted(suite.entries.size(), "test"))}};
    if (listing) return;
    const std::string strategy = suite.fact(fact::strategy);
    const std::string plan = strategy.empty()
                                 ? ""
                                 : fmt::format("{}, {}, {} at a time", counted(suite.hosts, "host"), strategy,
                                               suite.fact(fact::jobs));
    const std::size_t executed =
        how_many(diagnosis.run.tests, [](const TestCase& t) { return t.executed == true; });
    diagnosis.story.push_back({"EngineRun", "run", plan, counted(executed, "test") + " executed", execution});
    diagnosis.story.push_back({"TestOutput", "results", "", tally_of(diagnosis.run.tests), reporting});
}

void tell_session(const SessionLedger& session, Diagnosis& diagnosis) {
    for (const auto& [name, verdict] : session.tasks) diagnosis.story.push_back({"", "step", name, verdict});
    for (const Log& log : session.logs) {
        if (log.topic == topic::throttled) diagnosis.story.push_back({"", "throttled", log.text});
    }
    check_session(session, diagnosis);
}

Diagnosis diagnosis_of(const SuiteLedger& suite, const std::shared_ptr<const LedgerFold>& fold) {
    const SessionLedger& session = *suite.session;
    const bool listing = is_listing(suite);
    Diagnosis diagnosis{.run = {.provider = suite.fact(fact::framework),
                                .assembly = std::string(file_name(suite.path)),
                                .complete = session.end && !session.cancellation && !early_end_of(suite),
                                .files = {session.source.name},
                                .recorded_runs = {suite.id},
                                .tests = test_cases_of(suite)}};
    for (const std::string_view name : {fact::platform, fact::variant, fact::generation, fact::strategy,
                                        fact::jobs, fact::shard, fact::command_line, fact::exit_code}) {
        if (std::string value = suite.fact(name); !value.empty())
            diagnosis.run.details.push_back({replaced(name, "-", "_"), std::move(value)});
    }
    diagnosis.run.steps = {chain_of(suite, diagnosis.run, listing)};
    tell_story(suite, listing, diagnosis);
    const bool whole = session.end && !listing;
    diagnosis.coverage = {.assembly = true, .results = whole, .reported = whole};
    diagnosis.naming.location = suite.path;
    diagnosis.insight = make_insight(suite, fold);
    return diagnosis;
}

/// Of a session that came to no suite.
Diagnosis diagnosis_of(const SessionLedger& session) {
    Diagnosis diagnosis{.run = {.provider = std::string(provider_id), .files = {session.source.name}},
                        .headline = {"no tests were listed"}};
    for (const std::string_view name : {fact::command_line, fact::exit_code}) {
        if (const Stated* stated = session.facts.find(name))
            diagnosis.run.details.push_back({replaced(name, "-", "_"), stated->text});
    }
    diagnosis.run.steps = {{.name = "RunTests", .finished = false, .time = session.begin}};
    tell_session(session, diagnosis);
    check_empty_session(session, diagnosis);
    return diagnosis;
}

}  // namespace

std::unique_ptr<Analyzer> make_analyzer() { return std::make_unique<RunAnalyzer>(); }

void add_runs(const std::shared_ptr<const LedgerFold>& fold, testtape::Report& report) {
    const std::size_t first = report.runs.size();
    std::set<const SessionLedger*> busy;
    std::set<const SessionLedger*> told;
    for (const SuiteLedger& suite : fold->suites()) {
        if (std::ranges::any_of(suite.entries, &Entry::is_asked)) busy.insert(suite.session);
    }
    for (const SuiteLedger& suite : fold->suites()) {
        Diagnosis& diagnosis = report.runs.emplace_back(diagnosis_of(suite, fold));
        const bool cut_short =
            std::ranges::any_of(suite.entries, [](const Entry& e) { return e.is_asked() && e.rows.empty(); });
        if (told.insert(suite.session).second ||
            (cut_short && (!suite.session->end || suite.session->cancellation)))
            tell_session(*suite.session, diagnosis);
        check_suite(suite, busy.contains(suite.session), diagnosis);
    }
    check_shards(fold->suites(), std::span(report.runs).subspan(first));
    std::map<const SessionLedger*, std::vector<Diagnosis*>> by_session;
    for (std::size_t i = 0; i < fold->suites().size(); ++i)
        by_session[fold->suites()[i].session].push_back(&report.runs[first + i]);
    for (const auto& [session, diagnoses] : by_session) check_exit_code(*session, diagnoses);
    for (const auto& [id, session] : fold->sessions()) {
        if (!told.contains(&session)) report.runs.push_back(diagnosis_of(session));
    }
    for (Diagnosis& diagnosis : std::span(report.runs).subspan(first))
        std::ranges::stable_sort(diagnosis.findings, std::greater(), &Finding::severity);
}

}  // namespace testtape::run
