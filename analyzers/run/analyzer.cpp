#include "analyzers/run/analyzer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/run/explainer.hpp"
#include "analyzers/run/rules.hpp"
#include "analyzers/run/suites.hpp"
#include "engine/support/text.hpp"
#include "schemas/followed_run.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

std::size_t how_many(const std::vector<TestCase>& tests, const auto& holds) {
    return static_cast<std::size_t>(std::ranges::count_if(tests, holds));
}

ChainStep chain_of(const Record& suite, const TestRun& run, bool listing) {
    const auto number = [](std::size_t value) { return static_cast<std::int64_t>(value); };

    ChainStep outer{.name = listing ? "DiscoverTests" : "RunTests",
                    .finished = run.complete,
                    .filter_in = filter_of(suite),
                    .time = begin_of(suite)};
    if (suite.period) outer.duration = suite.period->to - suite.period->from;
    outer.steps.push_back(
        {.name = "Explore",
         .counts = {{"found", number(count_asked(suite))}, {"in_assembly", number(count_found(suite))}}});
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

void tell_story(const Record& suite, bool listing, Diagnosis& diagnosis) {
    using enum StoryLine::Settles;
    const ChainStep& outer = diagnosis.run.steps.front();
    const auto asked = count_asked(suite);
    const std::string shard = fact_of(suite, fact::shard);
    const bool narrowed = asked < count_found(suite) && shard.empty();
    const std::string unfiltered = narrowed ? "a selection" : "all tests";
    const std::string scope = fact_of(suite, fact::scope);
    const std::string platform = fact_of(suite, fact::platform);
    diagnosis.headline = {fact_of(suite, fact::framework) + (platform.empty() ? "" : " on " + platform)};
    if (std::string variant = fact_of(suite, fact::variant); !variant.empty())
        diagnosis.headline.push_back(std::move(variant));
    if (!shard.empty()) diagnosis.headline.push_back("shard " + shard);
    diagnosis.story = {
        {outer.name, "asked for", outer.filter_in.value_or(scope.empty() ? unfiltered : scope)},
        {"Explore", "discovery", "",
         fmt::format("{} of {}", grouped(asked), counted(count_found(suite), "test"))}};
    if (listing) return;
    const std::string strategy = fact_of(suite, fact::strategy);
    const auto is_host = [](const Step& each) {
        return each.name == step::batch && each.edge == Edge::begin;
    };
    const auto hosts = static_cast<std::size_t>(std::ranges::count_if(suite.steps, is_host));
    const std::string plan = strategy.empty() ? ""
                                              : fmt::format("{}, {}, {} at a time", counted(hosts, "host"),
                                                            strategy, fact_of(suite, fact::jobs));
    const std::size_t executed =
        how_many(diagnosis.run.tests, [](const TestCase& t) { return t.executed == true; });
    diagnosis.story.push_back({"EngineRun", "run", plan, counted(executed, "test") + " executed", execution});
    diagnosis.story.push_back({"TestOutput", "results", "", tally_of(diagnosis.run.tests), reporting});
}

/// The counts of console text take the place of those of the tests that it names.
void count_unnamed(const Record& suite, Diagnosis& diagnosis) {
    using enum StoryLine::Settles;
    const auto stated = [&](std::string_view name) { return stated_count(suite, name).value_or(0); };
    const std::vector<TestCase>& tests = diagnosis.run.tests;
    const std::size_t failures = how_many(tests, std::mem_fn(&TestCase::failed));
    const bool ended = has_ended(suite) && !early_end_of(suite).value_or(EarlyEnd()).crashed;
    const bool named = ended && how_many(tests, std::mem_fn(&TestCase::has_result)) == stated_results(suite);
    diagnosis.completeness = {.results = named,
                              .reported = named,
                              .unnamed_failures = std::max(stated(count::failed), failures) - failures};
    if (ended) {
        diagnosis.completeness.reported_count = stated_results(suite);
        diagnosis.completeness.passed_count = stated(count::passed);
        diagnosis.completeness.failed_count = stated(count::failed);
    }
    diagnosis.run.steps.front().steps.resize(1);
    std::erase_if(diagnosis.story, [&](const StoryLine& line) {
        return line.settles == execution || (line.step == "Explore" && !stated_count(suite, count::found)) ||
               (line.step == diagnosis.run.steps.front().name && !filter_of(suite));
    });
    if (!diagnosis.story.empty() && diagnosis.story.back().settles == reporting)
        diagnosis.story.back().result = fmt::format(
            "{}{} passed, {} failed, {} skipped", ended ? "" : "at least ", grouped(stated(count::passed)),
            grouped(stated(count::failed)), grouped(stated(count::skipped)));
}

void tell_session(const Record& session, Diagnosis& diagnosis) {
    for (const Step& task : session.steps) {
        if (task.name == step::task && task.edge == Edge::end)
            diagnosis.story.push_back({"", "step", task.topic, task.text});
    }
    for (const Message& log : session.messages) {
        if (log.topic == topic::throttled) diagnosis.story.push_back({"", "throttled", log.text});
    }
    check_session(session, diagnosis);
}

Diagnosis diagnosis_of_suite(const Record& suite) {
    const Record& session = *suite.session;
    const bool listing = is_listing(suite);
    Diagnosis diagnosis{
        .run = {.provider = fact_of(suite, fact::framework),
                .assembly = std::string(file_name(path_of(suite))),
                .complete = has_ended(session) && !session.cancellation && !early_end_of(suite),
                .files = {session.source.name},
                .records = {&suite},
                .tests = tests_of(suite)}};
    for (const std::string_view name : {fact::platform, fact::variant, fact::generation, fact::strategy,
                                        fact::jobs, fact::shard, fact::command_line, fact::exit_code}) {
        if (std::string value = fact_of(suite, name); !value.empty())
            diagnosis.run.details.push_back({replaced(name, "-", "_"), std::move(value)});
    }
    diagnosis.run.steps = {chain_of(suite, diagnosis.run, listing)};
    tell_story(suite, listing, diagnosis);
    const bool whole = has_ended(session) && !listing;
    diagnosis.completeness = {.assembly = true, .results = whole, .reported = whole};
    if (is_excerpt(suite)) count_unnamed(suite, diagnosis);
    diagnosis.naming.location = path_of(suite);
    diagnosis.explainer = make_explainer(suite);
    return diagnosis;
}

/// Of a session that came to no suite.
Diagnosis diagnosis_of_empty(const Record& session) {
    Diagnosis diagnosis{.run = {.provider = std::string(provider_id), .files = {session.source.name}},
                        .headline = {"no tests were listed"}};
    for (const std::string_view name : {fact::command_line, fact::exit_code}) {
        if (const Stated* stated = session.fact(name))
            diagnosis.run.details.push_back({replaced(name, "-", "_"), stated->text});
    }
    diagnosis.run.steps = {{.name = "RunTests", .finished = false, .time = begin_of(session)}};
    tell_session(session, diagnosis);
    check_empty_session(session, diagnosis);
    return diagnosis;
}

void add_session(const Record& session, std::vector<Diagnosis>& runs) {
    const std::size_t first = runs.size();
    const bool busy =
        std::ranges::any_of(session.runs, [](const Record* suite) { return count_asked(*suite) > 0; });
    for (const Record* suite : session.runs) {
        Diagnosis& diagnosis = runs.emplace_back(diagnosis_of_suite(*suite));
        const bool cut_short = (!has_ended(session) || session.cancellation) &&
                               std::ranges::any_of(diagnosis.run.tests, lacks_result);
        if (suite == session.runs.front() || cut_short) tell_session(session, diagnosis);
        check_suite(*suite, busy, diagnosis);
    }
    std::vector<Diagnosis*> added;
    for (Diagnosis& diagnosis : std::span(runs).subspan(first)) added.push_back(&diagnosis);
    check_exit_code(session, added);
}

/// A diagnosis for each suite, in order, and then one for each session that has none.
void add_runs(const std::shared_ptr<const Store>& store, testtape::Report& report) {
    const std::size_t first = report.runs.size();
    const auto sessions = store->sessions(provider_id);
    for (const Record* session : sessions) add_session(*session, report.runs);
    check_shards(std::span(report.runs).subspan(first));
    for (const Record* session : sessions) {
        if (session->runs.empty()) report.runs.push_back(diagnosis_of_empty(*session));
    }
    for (Diagnosis& diagnosis : std::span(report.runs).subspan(first))
        std::ranges::stable_sort(diagnosis.findings, std::greater(), &Finding::severity);
}

}  // namespace

Analyzer make_analyzer() { return {{make_tracker}, add_runs}; }

}  // namespace testtape::run
