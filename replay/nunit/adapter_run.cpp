#include "replay/nunit/adapter_run.hpp"

#include <fmt/format.h>

#include "engine/support/text.hpp"
#include "replay/nunit/parts.hpp"
#include "replay/platform/ending.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

Filters read_filters(const Trace& trace) {
    const auto shape_at = [&](std::string_view at) -> std::optional<FilterShape> {
        const Stated* stated = trace.filter(at);
        if (stated == nullptr) return std::nullopt;
        return FilterShape(stated->text, stated->line);
    };
    Filters filters{trace.filter(stage::request), shape_at(stage::initial), shape_at(stage::converted),
                    shape_at(stage::final)};
    // Up to 3.17, the only record of a filter is the engine's closing event, which leaves out an empty one.
    if (!filters.final && !filters.initial && trace.call->shape(shape::mismatched_tag) != nullptr) {
        filters.final = shape_at(stage::echoed);
        if (!filters.final && trace.call->damage.empty() &&
            count_in(trace, group::run_end, "testcasecount")) {
            filters.final.emplace("<filter/>", trace.closing);
        }
    }
    return filters;
}

std::optional<std::size_t> size_of_assembly(const AdapterRun& run) {
    if (run.listing_check.tree != nullptr) return run.listing_check.tree->cases();
    if (run.prefiltered()) return std::nullopt;
    if (const auto size = count_in(*run.trace, group::run_end, "testcasecount")) return size;
    if (run.explored_everything() && run.integrity.whole_tree) return run.trace->tree.cases();
    return std::nullopt;
}

Detail recorded_fact(const Trace& trace, std::string name, std::string_view group, std::string_view fact) {
    const Stated* stated = trace.facts.find(group, fact);
    if (stated == nullptr) return {.name = std::move(name)};
    return {std::move(name), stated->text, Known::recorded, {trace.at(stated->line, std::string(fact))}};
}

Detail entry_point(const AdapterRun& run) {
    Detail detail{.name = "entry_point", .known = Known::inferred};
    switch (run.scenario.entry) {
        case Entry::sources: detail.value = "RunTests(sources)"; break;
        case Entry::tests: detail.value = "RunTests(tests)"; break;
        case Entry::discovery: detail.value = "DiscoverTests"; break;
        case Entry::unknown: break;
    }
    if (const Stated* stated = run.trace->call->facts.find(group::call, "RunningBy")) {
        detail.known = Known::recorded;
        detail.evidence.push_back(run.trace->at(stated->line, "RunningBy is " + stated->text));
    }
    return detail;
}

TestCase to_test_case(const Case& test) {
    TestCase neutral{.id = test.id,
                     .name = test.name,
                     .asked = test.asked,
                     .executed = test.executed,
                     .reported = test.reported,
                     .on_request = test.is_explicit};
    if (test.finish != nullptr) {
        if (!test.finish->status.empty()) neutral.outcome = test.finish->outcome;
        neutral.duration = test.finish->duration;
        neutral.message = test.finish->message;
    } else if (test.executed == false) {
        neutral.outcome = Outcome::not_run;
    }
    return neutral;
}

}  // namespace

std::optional<std::size_t> count_in(const Trace& trace, std::string_view group, std::string_view name) {
    const Stated* stated = trace.facts.find(group, name);
    const auto count = stated != nullptr ? parse_integer(stated->text) : std::nullopt;
    if (!count || *count < 0) return std::nullopt;
    return static_cast<std::size_t>(*count);
}

bool AdapterRun::explored_everything() const {
    if (filters.initial) return filters.initial->lets_everything_through();
    return trace->is_listing() || count_in(*trace, group::run_end, "testcasecount") == trace->tree.cases();
}

bool AdapterRun::outlived_dump() const {
    if (end.how < Ending::ends_in_filter || end.how > Ending::ends_in_engine) return false;
    const auto is_wiped = [](const Trace* copy) { return copy->call->shape(shape::wiped) != nullptr; };
    return std::ranges::any_of(copies, is_wiped) ||
           (account != nullptr && platform::end_of(*account).how == platform::Ending::finished);
}

std::optional<std::string> AdapterRun::filter_string() const {
    if (filters.request != nullptr) return filters.request->text;
    const platform::Said said = account != nullptr ? account->whole_filter() : platform::Said();
    return said ? std::optional(said.text()) : std::nullopt;
}

bool AdapterRun::prefiltered() const { return trace->facts.find(group::package, "LOAD") != nullptr; }

AdapterRun reconstruct(const Dossier& dossier) {
    AdapterRun run{dossier.trace,          dossier.listing, dossier.settings, dossier.copies,
                   dossier.other_listings, dossier.account, dossier.stale};
    run.adapter = infer_version(*run.trace);
    if (run.account != nullptr) narrow(run.adapter, *run.account);
    run.filters = read_filters(*run.trace);
    run.integrity = check_integrity(*run.trace, run.filters);
    run.end = find_end(run);
    run.listing_check =
        dossier.whole_tree != nullptr ? ListingCheck{.tree = dossier.whole_tree} : check_listing(run);
    run.assembly_size = size_of_assembly(run);
    run.scenario = find_scenario(run);
    run.cases = gather_cases(run);
    if (run.scenario.entry == Entry::tests) run.scenario.label = label_of_selection(run);
    run.rewrite = find_rewrite(run);
    if (const Stated* reason = run.trace->facts.find(group::model, step::check_filter))
        run.rewrite.reason = reason->text;
    if (const Stated* reason = run.trace->facts.find(group::model, step::explore))
        run.explore_reason = reason->text;
    return run;
}

TestRun to_test_run(const AdapterRun& run) {
    const Trace& trace = *run.trace;
    TestRun neutral{.provider = std::string(provider_id),
                    .assembly = std::string(file_name(trace.path())),
                    .scenario = run.scenario.label,
                    .complete = run.end.normal() && run.integrity.faults.empty(),
                    .steps = build_call_chain(run)};
    std::vector<const Trace*> sources = {run.trace, run.listing};
    sources.insert(sources.end(), run.copies.begin(), run.copies.end());
    for (const Trace* source : sources) {
        if (source == nullptr) continue;
        if (std::ranges::find(neutral.files, source->call->source.name) == neutral.files.end())
            neutral.files.push_back(source->call->source.name);
        if (source->id != 0) neutral.recorded_runs.push_back(source->id);
    }
    if (run.settings != nullptr && !run.settings->source.name.empty())
        neutral.files.push_back(run.settings->source.name);
    neutral.details = {{"adapter", run.adapter.text(), run.adapter.exact ? Known::recorded : Known::inferred,
                        run.adapter.evidence},
                       recorded_fact(trace, "engine", group::run_start, "engine-version"),
                       recorded_fact(trace, "framework", group::environment, "framework-version")};
    for (Detail detail : {entry_point(run), run.scenario.run_type, run.scenario.execution_class}) {
        detail.step = step::run_tests;
        neutral.details.push_back(std::move(detail));
    }
    if (trace.is_prediction()) {
        for (Detail& detail : neutral.details)
            detail = {detail.name, detail.value, Known::predicted, {}, detail.step};
    }
    neutral.tests.reserve(run.cases.size());
    for (const Case& test : run.cases) neutral.tests.push_back(to_test_case(test));
    return neutral;
}

}  // namespace testtape::nunit
