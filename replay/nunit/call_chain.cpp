#include <algorithm>
#include <array>
#include <chrono>

#include "engine/support/time.hpp"
#include "replay/nunit/parts.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

std::optional<Ticks> between(const std::optional<Mark>& begin, const std::optional<Mark>& end) {
    if (!begin || !end || !begin->clock || !end->clock) return std::nullopt;
    const Ticks span = *end->clock - *begin->clock;
    return span < Ticks::zero() ? span + std::chrono::days(1) : span;
}

ChainStep step_over(std::string_view name, const Span& span) {
    ChainStep step{
        .name = std::string(name), .known = Known::inferred, .duration = between(span.begin, span.end)};
    if (const auto& mark = span.begin ? span.begin : span.end) {
        step.known = Known::recorded;
        step.line = mark->line;
    }
    if (span.begin) {
        step.clock = span.begin->clock;
        step.time = span.begin->time;
    }
    return step;
}

void mark_recorded(ChainStep& step, const Stated* stated) {
    if (stated == nullptr || step.known == Known::recorded) return;
    step.known = Known::recorded;
    step.line = stated->line;
}

void add_count(ChainStep& step, std::string name, std::size_t value) {
    step.counts.push_back({std::move(name), static_cast<std::int64_t>(value)});
}

std::optional<std::string> text_of(const std::optional<FilterShape>& filter) {
    return filter ? std::optional(filter->text) : std::nullopt;
}

Decision decision(std::string question, std::vector<std::string> branches, std::optional<std::size_t> taken) {
    return {std::move(question), std::move(branches), taken};
}

void mark_predicted(std::vector<ChainStep>& steps) {
    for (ChainStep& step : steps) {
        step.known = Known::predicted;
        step.line = 0;
        mark_predicted(step.steps);
    }
}

class ChainBuilder {
public:
    explicit ChainBuilder(const AdapterRun& run) : run_(&run), dump_(run.dump) {}

    [[nodiscard]] std::vector<ChainStep> build() const {
        if (run_->end.step.empty()) return {};
        if (dump_->is_listing())
            return {
                {.name = std::string(step::discover_tests), .known = Known::inferred, .steps = {explore()}}};
        ChainStep call = run_tests();
        if (reached(step::run_assembly)) call.steps.push_back(run_assembly());
        return {std::move(call)};
    }

private:
    static std::ptrdiff_t rank(std::string_view name) {
        static constexpr std::array order = {step::run_tests, step::run_assembly, step::explore,
                                             step::check_filter, step::engine_run};
        return std::ranges::find(order, name) - order.begin();
    }

    [[nodiscard]] bool reached(std::string_view name) const { return rank(run_->end.step) >= rank(name); }
    [[nodiscard]] bool got_past(std::string_view name) const {
        return rank(run_->end.step) > rank(name) || run_->end.normal();
    }
    [[nodiscard]] ChainStep own_step(std::string_view name) const {
        return step_over(name, dump_->step(name));
    }

    /// Whether the adapter came back from this assembly, however that went.
    [[nodiscard]] bool returned() const {
        if (dump_->is_prediction()) return reached(step::explore) && run_->end.how != Ending::unknown;
        if (dump_->step(step::close_runner).begin) return true;
        return run_->end.how < Ending::ends_in_filter && run_->adapter.before({6, 2}) &&
               dump_->shape(shape::closed) != nullptr;
    }

    [[nodiscard]] ChainStep run_tests() const {
        ChainStep call = step_over(step::run_tests, span_of(*dump_->call, step::run_tests));
        if (const Stated* entry = dump_->call->facts.find(group::call, "RunningBy")) {
            call.known = Known::recorded;
            call.line = entry->line;
        }
        call.finished = returned();
        if (run_->filters.request != nullptr) call.filter_in = run_->filters.request->text;
        call.filter_out = text_of(run_->filters.initial);
        if (!dump_->record->requested.empty()) add_count(call, "selected", dump_->record->requested.size());
        call.decisions.push_back(
            decision("called with", {"assemblies", "selected tests"},
                     taken(run_->scenario.entry != Entry::unknown, run_->scenario.entry == Entry::tests)));
        if (const auto& initial = run_->filters.initial; initial && !dump_->record->requested.empty()) {
            call.decisions.push_back(decision("selection above the limit?",
                                              {"no: list the names", "yes: drop it"},
                                              taken(true, !initial->is(FilterShape::Kind::list))));
        }
        return call;
    }

    /// The second of two branches if `second`; none unless `known`.
    static std::optional<std::size_t> taken(bool known, bool second) {
        return known ? std::optional<std::size_t>(second ? 1 : 0) : std::nullopt;
    }

    [[nodiscard]] ChainStep run_assembly() const {
        ChainStep assembly = own_step(step::run_assembly);
        assembly.duration =
            between(dump_->step(step::run_assembly).begin, dump_->step(step::close_runner).end);
        assembly.finished = returned();
        auto& steps = assembly.steps;
        const bool has_runner = reached(step::explore) || dump_->step(step::create_runner).begin;
        if (has_runner || dump_->step(step::create_package).begin) {
            mark_recorded(steps.emplace_back(own_step(step::create_package)),
                          dump_->record->subjects.find(role::package));
        }
        if (has_runner) steps.push_back(own_step(step::create_runner));
        if (reached(step::explore)) steps.push_back(explore());
        if (reached(step::check_filter)) steps.push_back(check_filter());
        if (reached(step::engine_run)) steps.push_back(engine_run());
        if (dump_->step(step::test_output).begin ||
            (dump_->closing != 0 && returned() && run_->end.how != Ending::cancelled)) {
            steps.push_back(test_output());
        }
        if (returned()) steps.push_back(own_step(step::close_runner));
        return assembly;
    }

    [[nodiscard]] ChainStep explore() const {
        ChainStep explore = own_step(step::explore);
        explore.finished = dump_->tree_end != 0;
        explore.filter_in = text_of(run_->filters.initial);
        if (!run_->integrity.whole_tree) return explore;
        add_count(explore, "found", dump_->tree.cases());
        add_count(explore, "explicit", dump_->tree.explicit_cases());
        if (run_->assembly_size) add_count(explore, "in_assembly", *run_->assembly_size);
        if (const Node* assembly = dump_->tree.assembly(); assembly != nullptr && !dump_->is_listing()) {
            explore.decisions.push_back(decision("assembly runnable?", {"yes: go on", "no: stop"},
                                                 taken(true, assembly->state != RunState::runnable)));
        }
        return explore;
    }

    /// Nothing is logged at its edges: it fills the gap between Explore and the engine.
    [[nodiscard]] ChainStep check_filter() const {
        const auto& [request, initial, converted, final] = run_->filters;
        const auto begin = dump_->step(step::explore).end;
        ChainStep check{.name = std::string(step::check_filter),
                        .known = Known::inferred,
                        .finished = got_past(step::check_filter),
                        .filter_in = text_of(initial),
                        .filter_out = text_of(final ? final : converted),
                        .clock = begin ? begin->clock : std::nullopt,
                        .duration = between(begin, dump_->step(step::engine_run).begin)};
        for (const auto at : {stage::request, stage::converted, stage::final})
            mark_recorded(check, dump_->record->filters.find(at));
        if (converted && converted->is(FilterShape::Kind::list))
            add_count(check, "matched", converted->names.size());
        if (final && final->is(FilterShape::Kind::list)) add_count(check, "listed", final->names.size());
        check.decisions = rewrite_decisions();
        return check;
    }

    [[nodiscard]] std::vector<Decision> rewrite_decisions() const {
        using enum Rewrite::Kind;
        const Rewrite::Kind kind = run_->rewrite.kind;
        if (kind == not_reached) return {};
        const auto& initial = run_->filters.initial;
        const bool by_vstest = run_->scenario.reader == Reader::vstest;
        const bool nothing =
            kind == no_filter || (initial && initial->is(FilterShape::Kind::none) && !by_vstest);
        std::vector<Decision> decisions = {
            decision("is there a filter?", {"yes", "no: run all"}, taken(true, nothing))};
        if (nothing) return decisions;
        if (by_vstest)
            decisions.push_back(
                decision("VSTest matches a test?", {"yes", "no: skip"}, taken(true, kind == no_match)));
        if (kind == no_match || run_->adapter.before({4})) return decisions;
        std::size_t branch = 1;
        if (kind == kept || kind == guarded) branch = 0;
        if (kind == dropped) branch = 2;
        decisions.push_back(decision("what goes to the engine?",
                                     {"the filter", "a list of names", "above the limit: no filter"},
                                     branch));
        return decisions;
    }

    [[nodiscard]] ChainStep engine_run() const {
        ChainStep engine = own_step(step::engine_run);
        engine.finished = run_->end.how == Ending::ran;
        engine.filter_in = text_of(run_->filters.final);
        if (const Stated* seconds = dump_->record->facts.find(group::run_end, "duration");
            seconds != nullptr && !engine.duration) {
            engine.duration = parse_seconds(seconds->text);
        }
        if (!run_->results_known()) return engine;
        add_count(engine, "finished", run_->count([](const TestCase& test) { return test.finish; }));
        add_count(engine, "executed", run_->count(&TestCase::ran));
        if (!dump_->is_prediction()) add_count(engine, "failed", run_->count(&TestCase::failed));
        return engine;
    }

    [[nodiscard]] ChainStep test_output() const {
        ChainStep output = own_step(step::test_output);
        if (run_->results_known() && run_->integrity.whole_tree) {
            add_count(output, "reported",
                      run_->count([](const TestCase& test) { return test.reported == true; }));
        }
        return output;
    }

    const AdapterRun* run_;
    const Dump* dump_;
};

}  // namespace

std::vector<ChainStep> build_call_chain(const AdapterRun& run) {
    auto steps = ChainBuilder(run).build();
    if (run.dump->is_prediction()) mark_predicted(steps);
    return steps;
}

}  // namespace testtape::nunit
