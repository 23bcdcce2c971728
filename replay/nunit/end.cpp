#include "engine/support/text.hpp"
#include "replay/nunit/parts.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

using enum Ending;

/// The framework marks an assembly that has no fixtures as not runnable, like one that it cannot load.
bool lacks_fixtures(const Node& assembly) {
    return contains(assembly.skip_reason, "No test fixtures") ||
           contains(assembly.skip_reason, "no TestFixtures");
}

/// Whether the adapter lived on after the last entry of this run. Up to 6.1 it writes nothing until then;
/// later ones close the file at every flush, so the closing tag shows nothing.
bool went_on(const Trace& trace) {
    const Call& call = *trace.call;
    if (trace.position + 1 < call.runs || trace.step(step::close_runner).begin ||
        call.step(step::run_tests).end) {
        return true;
    }
    return call.shape(shape::closed) != nullptr && call.shape(shape::escaped) == nullptr && trace.id != 0;
}

std::string_view last_step(const AdapterRun& run) {
    const Trace& trace = *run.trace;
    if (trace.step(step::engine_run).begin || !trace.finished.empty() || !trace.started.empty())
        return step::engine_run;
    if (run.filters.converted || run.filters.final || trace.filters.find(stage::request) != nullptr) {
        return step::check_filter;
    }
    if (trace.step(step::explore).begin || !trace.tree.empty()) return step::explore;
    if (trace.id != 0) return step::run_assembly;
    return run.integrity.wiped ? std::string_view() : step::run_tests;
}

/// For a run whose tree is whole, and which never came to the engine.
End after_explore(const AdapterRun& run) {
    const Tree& tree = run.trace->tree;
    if (const auto& converted = run.filters.converted;
        converted && converted->is(FilterShape::Kind::no_tests)) {
        return {nothing_to_run, converted->line, step::check_filter};
    }
    const Node* assembly = tree.assembly();
    if (assembly == nullptr) return {nothing_to_run, run.trace->tree_end, step::explore};
    if (assembly->state == RunState::invalid) {
        return {lacks_fixtures(*assembly) ? nothing_to_run : failed_to_load, assembly->line, step::explore};
    }
    if (assembly->state != RunState::runnable) return {assembly_off, assembly->line, step::explore};
    if (tree.cases() == 0) return {nothing_to_run, assembly->line, step::explore};
    // 3.17 leaves without a word when the filter string matches nothing.
    if (run.bare_dump()) return {nothing_to_run, run.trace->tree_end, step::check_filter};
    return {threw_after_explore, run.trace->tree_end, last_step(run)};
}

End of_listing(const AdapterRun& run) {
    const Trace& trace = *run.trace;
    if (!run.integrity.faults.empty()) return {unknown, trace.call->last_line, step::explore};
    if (!run.integrity.whole_tree) return {threw_in_explore, trace.call->last_line, step::explore};
    const Node* assembly = trace.tree.assembly();
    if (assembly != nullptr && assembly->state == RunState::invalid && !lacks_fixtures(*assembly)) {
        return {failed_to_load, assembly->line, step::explore};
    }
    return {listed, trace.tree_end, step::explore};
}

End without_closing(const AdapterRun& run) {
    const Trace& trace = *run.trace;
    const std::string_view reached = last_step(run);
    const auto mark = trace.step(reached).begin;
    const std::uint32_t line = mark ? mark->line : trace.call->last_line;
    if (!run.integrity.faults.empty()) return {unknown, trace.call->last_line, reached};
    if (!went_on(trace)) {
        if (reached == step::engine_run) return {ends_in_engine, line, reached};
        const bool making_filter =
            trace.call->facts.find(group::call, "RunType") != nullptr && !run.filters.initial;
        return {making_filter ? ends_in_filter : ends_in_explore, trace.call->last_line, reached};
    }
    if (reached == step::engine_run) return {threw_in_engine, line, reached};
    return run.integrity.whole_tree ? after_explore(run) : End{threw_in_explore, line, reached};
}

End of_prediction(const AdapterRun& run) {
    const Trace& trace = *run.trace;
    const Stated* kind = trace.facts.find(group::model, model::stop);
    if (kind == nullptr)
        return trace.closing != 0 ? End{ran, trace.closing, step::engine_run} : after_explore(run);
    const Stated* reason = trace.facts.find(group::model, model::stop_reason);
    End end{filter_unreadable, kind->line, step::run_tests, reason != nullptr ? reason->text : ""};
    if (run.filters.initial) end.step = step::explore;
    if (run.filters.final) end.step = step::engine_run;
    if (kind->text == stop::rejected && run.filters.initial) end.step = step::check_filter;
    if (kind->text == stop::in_explore) end.how = threw_in_explore;
    if (kind->text == stop::after_explore) end.how = threw_after_explore;
    if (kind->text == stop::in_engine) end.how = threw_in_engine;
    if (kind->text == stop::unpredictable) end.how = unknown;
    return end;
}

}  // namespace

End find_end(const AdapterRun& run) {
    const Trace& trace = *run.trace;
    if (trace.is_prediction()) return of_prediction(run);
    if (trace.is_listing()) return of_listing(run);
    const Stated* label = trace.facts.find(group::run_end, "label");
    const bool was_stopped = label != nullptr && label->text == "Cancelled";
    if (trace.closing != 0 && !was_stopped) return {ran, trace.closing, step::engine_run};
    if (const auto& signal = trace.cancellation ? trace.cancellation : trace.call->cancellation) {
        return {cancelled, signal->line, last_step(run)};
    }
    return was_stopped ? End{stopped, label->line, step::engine_run} : without_closing(run);
}

}  // namespace testtape::nunit
