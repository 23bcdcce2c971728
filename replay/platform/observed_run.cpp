#include "replay/platform/observed_run.hpp"

#include <algorithm>

#include "engine/support/text.hpp"
#include "replay/platform/announcements.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

bool is_unfiltered(const RunSources& sources) {
    if (sources.filter() || sources.fact(fact::request).is("tests") || sources.is_listing()) return false;
    if (const SourcedFact scope = sources.own_fact(announced::scope); scope.is("selected")) return false;
    return sources.shows_request();
}

void join_sources(const RunSources& sources, bool all_results, std::vector<TestCase>& tests) {
    const bool has_given = !tests.empty();
    Matcher matcher(tests);
    const auto join = [&](const Observations& table, Slot slot, bool may_add) {
        const bool platform_ids = !is_result_file(table.record()) || table.record().is(kind::trx);
        matcher.join(table, slot, platform_ids ? Matcher::Ids::shared : Matcher::Ids::none, may_add);
    };
    const Record* reporter = sources.reporter();
    if (reporter != nullptr) join(reporter->results, &TestCase::report, true);
    for (const Record* record : sources.records) {
        if (!shows_reported(*record)) {
            join(record->results, &TestCase::host_result, true);
        } else if (record != reporter && !all_results) {
            join(record->results, &TestCase::report, !record->is(kind::console));
        }
    }
    for (const Record* record : sources.records) {
        join(record->started, &TestCase::start, true);
        join(record->requested, &TestCase::request, true);
        join(record->found, &TestCase::listed, !record->is(kind::console) || sources.records.size() == 1);
    }
    if (sources.listing != nullptr) join(sources.listing->found, &TestCase::listed, !has_given);
}

void add_detail(TestRun& run, const std::string& name, const SourcedFact& said) {
    if (!said) return;
    Detail detail{name, said.text(), Known::recorded, {said.evidence(replaced(name, "_", " "))}};
    const auto known = std::ranges::find(run.details, name, &Detail::name);
    if (known == run.details.end()) {
        run.details.push_back(std::move(detail));
    } else if (!known->value) {
        *known = std::move(detail);
    }
}

void add_file(TestRun& run, const Record* record) {
    if (record == nullptr) return;
    if (std::ranges::find(run.files, record->source.name) == run.files.end())
        run.files.push_back(record->source.name);
    run.records.push_back(record);
}

ChainStep outer_step(const ObservedRun& run) {
    const RunSources& sources = *run.sources;
    ChainStep outer{.name = std::string(sources.is_listing() ? step::discover_tests : step::run_tests),
                    .known = Known::inferred,
                    .finished = run.end.how == Ending::finished};
    if (const SourcedFact filter = sources.filter()) outer.filter_in = filter.text();
    if (sources.records.empty()) return outer;
    const Record& first = *sources.records.front();
    if (first.begin) {
        outer.known = Known::recorded;
        outer.line = *first.begin;
    }
    if (first.period && first.period->dated) outer.time = Instant(first.period->from);
    if (first.period && first.begin && first.end) outer.duration = first.period->to - first.period->from;
    return outer;
}

ChainStep call_chain(const ObservedRun& run) {
    ChainStep outer = outer_step(run);
    if (run.sources->is_listing() || run.sources->records.empty()) return outer;
    if (const SourcedFact matched = run.sources->own_fact(announced::matched)) {
        outer.steps.push_back({.name = std::string(step::explore),
                               .known = Known::inferred,
                               .counts = {{"found", parse_integer(matched.text()).value_or(0)}}});
    }
    outer.steps.push_back(
        {.name = std::string(step::engine_run), .known = Known::inferred, .finished = !run.end.broke_off()});
    ChainStep& output =
        outer.steps.emplace_back(ChainStep{.name = std::string(step::test_output), .known = Known::inferred});
    if (const auto results = run.results())
        output.counts = {{"reported", static_cast<std::int64_t>(*results)}};
    return outer;
}

}  // namespace

std::optional<std::size_t> ObservedRun::results() const {
    if (shown.reports) return sources->reporter()->results.size();
    for (const Record* record : sources->records) {
        const StatedTotals* summary = summary_of(*record);
        const auto total = summary != nullptr ? summary->find(count::total) : std::nullopt;
        if (total && *total >= 0) return static_cast<std::size_t>(*total);
    }
    const bool none = sources->own_fact(fact::no_match) || sources->own_fact(fact::no_tests);
    return none && count(&TestCase::has_result) == 0 ? std::optional<std::size_t>(0) : std::nullopt;
}

ObservedRun observe(const RunSources& sources, std::vector<TestCase> given) {
    const Record* reporter = sources.reporter();
    const bool all_results = reporter != nullptr && has_all_results(*reporter);
    const bool has_given = !given.empty();
    ObservedRun run{.sources = &sources,
                    .end = end_of(sources),
                    .tests = std::move(given),
                    .shown = {.reports = all_results && !sources.is_listing()},
                    .unfiltered = is_unfiltered(sources)};
    join_sources(sources, all_results, run.tests);
    for (const Record* record : sources.records) {
        if (!record->begin || !record->damage.empty()) continue;
        run.all_starts |= (is_host_log(*record) || record->is(kind::mtp_log)) && !record->started.empty();
        run.shown.requests |= !record->requested.empty();
    }
    run.shown.strangers = has_given && run.count([](const TestCase& test) {
        return !test.foreknown && (test.has_result() || test.start);
    }) > 0;
    for (TestCase& test : run.tests) {
        judge(test, run.shown);
        if (run.unfiltered && !test.asked) test.asked = true;
    }
    return run;
}

TestRun to_test_run(const ObservedRun& run) {
    const RunSources& sources = *run.sources;
    const SourcedFact framework = sources.own_fact(fact::framework);
    TestRun neutral{.provider = framework ? framework.text() : std::string(provider_id),
                    .assembly = std::string(file_name(sources.assembly())),
                    .complete = run.end.how == Ending::finished,
                    .steps = {call_chain(run)}};
    complete(neutral, run);
    return neutral;
}

void complete(TestRun& recorded, const ObservedRun& run) {
    const RunSources& sources = *run.sources;
    for (const Record* record : sources.records) add_file(recorded, record);
    add_file(recorded, sources.listing);
    add_file(recorded, sources.command);
    for (const auto name : {version::adapter, version::framework, version::target_framework, version::sdk})
        add_detail(recorded, replaced(name, "-", "_"), sources.version(name));
    add_detail(recorded, "platform", sources.fact(fact::platform));
    add_detail(recorded, "platform_version", sources.version(version::platform));
    add_detail(recorded, "command_line", sources.fact(fact::command_line));
    add_detail(recorded, "exit_code", sources.fact(fact::exit_code));
}

}  // namespace testtape::platform
