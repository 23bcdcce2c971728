#include "replay/nunit/trace_fold.hpp"

#include <algorithm>

#include "engine/support/text.hpp"
#include "schemas/nunit.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::nunit {
namespace {

/// Files one event. For an event of the whole call, `trace` is one that nobody looks at unless the call has
/// no run.
class Filer {
public:
    Filer(const Place& place, Call& call, Trace& trace, TextPool& pool)
        : place_(&place),
          call_(&call),
          trace_(&trace),
          notes_(place.run != 0 ? static_cast<Notes*>(&trace) : &call),
          pool_(&pool) {}

    void operator()(const TestRequested& event) const { trace_->requested.push_back(mention(event.test)); }
    void operator()(const TestFound& event) const {
        trace_->tree.add(node_of(event.test, line(), *pool_), event.test.parent_id);
    }

    void operator()(const TestStarted& event) const {
        if (!event.test.suite)
            trace_->started.push_back(
                {.id = text(event.test.id), .full_name = text(event.test.full_name), .line = line()});
    }

    void operator()(const TestFinished& event) const {
        const auto& [test, result] = event;
        if (const Stated* initial = trace_->filter(stage::initial);
            initial != nullptr && initial->text != "<filter/>" && !result.restated &&
            !trace_->is_prediction()) {
            trace_->ran.push_back({node_of(test, 0, *pool_), text(test.parent_id)});
        }
        trace_->last_result = std::max(trace_->last_result, result.end);
        if (test.type == "Assembly") trace_->ran_assembly = {test.full_name, line()};
        if (test.suite) {
            trace_->finished_suites[test.id] = {test.parent_id, test.state};
            return;
        }
        const auto site = std::ranges::find(test.payload.fields, "site", &Field::name);
        trace_->finished.push_back(
            {.id = text(test.id),
             .parent_id = text(test.parent_id),
             .full_name = text(test.full_name),
             .status = text(result.status),
             .label = text(result.label),
             .site = site != test.payload.fields.end() ? text(site->value) : SharedText(),
             .message = text(result.message.empty() ? result.reason : result.message),
             .duration = result.duration,
             .line = line(),
             .state = test.state,
             .outcome = result.outcome,
             .restated = result.restated});
    }

    void operator()(const Subject& event) const { trace_->subjects.add(event.role, event.name, line()); }

    void operator()(const Fact& event) const {
        if (event.group == group::tree && event.name == "testcasecount") {
            constexpr std::int64_t most_believed = 50'000;
            trace_->tree.expect(static_cast<std::size_t>(
                std::clamp<std::int64_t>(parse_integer(event.value).value_or(0), 0, most_believed)));
        }
        (event.group == group::shape ? call_ : notes_)
            ->facts.add(event.group, event.name, event.value, line());
    }

    void operator()(const Step& event) const {
        Span& span = notes_->steps[event.name];
        auto& edge = event.edge == Edge::begin ? span.begin : span.end;
        Mark& mark = edge ? *edge : edge.emplace(Mark{.line = line()});
        if (!mark.clock) mark.clock = place_->clock;
        if (!mark.time) mark.time = place_->time;
        if (event.topic != topic::test_run) {
            notes_->logs.add(event.topic, event.text, line());
        } else {
            (event.name == step::explore ? trace_->tree_end : trace_->closing) = line();
        }
    }

    void operator()(const Selection& event) const { notes_->filters.add(event.stage, event.text, line()); }
    void operator()(const Totals& event) const { trace_->totals = event.counts; }
    void operator()(const Log& event) const { notes_->logs.add(event.topic, event.text, line()); }

    void operator()(const Cancellation& event) const {
        if (!notes_->cancellation) notes_->cancellation = Stated{event.topic, line()};
    }

    void operator()(const Diagnostic& event) const {
        constexpr std::size_t most_kept = 100;
        if (event.severity != Severity::error) return;
        if (call_->damage.size() < most_kept) call_->damage.push_back({event.code, {event.text, line()}});
        if (event.code == damage::unreadable) trace_->unreadable.push_back(line());
    }

    void operator()(const Output& /*event*/) const {}
    void operator()(const Opaque& /*event*/) const {}

private:
    [[nodiscard]] std::uint32_t line() const { return place_->line; }
    [[nodiscard]] SharedText text(std::string_view characters) const { return (*pool_)(characters); }
    [[nodiscard]] Mention mention(const Test& test) const {
        return {text(test.id), text(test.name), text(test.full_name), line()};
    }

    const Place* place_;
    Call* call_;
    Trace* trace_;
    Notes* notes_;
    TextPool* pool_;
};

bool is_runsettings(const Event& event) {
    const auto* opaque = std::get_if<Opaque>(&event.body);
    return opaque != nullptr && opaque->payload.type == vstest::runsettings_payload;
}

}  // namespace

void TraceFold::take(const Event& event, const Catalog& catalog) {
    const Place& place = event.place;
    const std::string& provider = catalog.session(place.session).provider;
    // The settings in a log are those of its own run, and come to a dump with the log.
    if (provider == platform::provider_id) return;
    if (is_runsettings(event) || settings_.contains(place.session)) {
        Settings& settings = settings_[place.session];
        settings.source = catalog.source_of(place.session);
        const auto* fact = std::get_if<Fact>(&event.body);
        if (fact != nullptr && fact->group == vstest::setting_group)
            settings.add(fact->name, fact->value, place.line);
    }
    if (provider != provider_id) return;

    const auto [entry, new_call] = calls_.try_emplace(place.session);
    auto& [call, without_run, runs] = entry->second;
    if (new_call) call.source = catalog.source_of(place.session);
    if (!call.first_clock) call.first_clock = place.clock;
    if (place.clock) call.last_clock = place.clock;
    if (!std::holds_alternative<Opaque>(event.body)) call.last_line = std::max(call.last_line, place.line);

    Trace& trace = place.run != 0 ? runs[place.run] : without_run;
    if (trace.call == nullptr) {
        trace.call = without_run.call = &call;
        trace.id = place.run;
        if (place.run != 0) trace.position = call.runs++;
    }
    std::visit(Filer(place, call, trace, *pool_), event.body);
}

std::vector<const Trace*> TraceFold::traces() const {
    std::vector<const Trace*> all;
    for (const auto& [session, traces] : calls_) {
        if (traces.runs.empty()) all.push_back(&traces.without_run);
        for (const auto& [id, trace] : traces.runs) all.push_back(&trace);
    }
    return all;
}

std::vector<const Settings*> TraceFold::settings() const {
    std::vector<const Settings*> all;
    all.reserve(settings_.size());
    for (const auto& [session, settings] : settings_) all.push_back(&settings);
    return all;
}

}  // namespace testtape::nunit
