#include "analyzers/reqnroll/scenarios.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <map>
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "schemas/reqnroll.hpp"

namespace testtape::reqnroll {
namespace {

std::string value_of(const Payload& kept, std::string_view name) {
    const auto found = std::ranges::find(kept.fields, name, &Field::name);
    return found == kept.fields.end() ? "" : found->value;
}

std::uint32_t line_of(const Payload& kept, std::string_view name) {
    return static_cast<std::uint32_t>(parse_integer(value_of(kept, name)).value_or(0));
}

Outcome outcome_of_status(std::string_view status) {
    if (status == "PASSED") return Outcome::passed;
    if (status == "SKIPPED") return Outcome::skipped;
    const bool failed =
        status == "FAILED" || status == "AMBIGUOUS" || status == "UNDEFINED" || status == "PENDING";
    return failed ? Outcome::failed : Outcome::other;
}

/// Most recordings have no scenario, and must not pay for them.
bool may_be_scenario(const Test& test) {
    return !test.suite && (test.class_name.empty()
                               ? contains(test.full_name.empty() ? test.name : test.full_name, "Feature.")
                               : test.class_name.ends_with("Feature"));
}

class ScenarioTracker final : public Tracker {
public:
    void take(const Event& event, Record& record, Store& /*store*/) override {
        const auto* kept = std::get_if<Opaque>(&event.body);
        if (kept != nullptr && record.provider == provider_id && kept->payload.version == 1)
            record.payloads.push_back({kept->payload, event.place});
    }

    /// The trace of a scenario has a line with an arrow for each step.
    [[nodiscard]] bool needs_details(const TestFinished& finished) const override {
        return has_stopped(finished.result.outcome) &&
               (may_be_scenario(finished.test) || contains(finished.result.output, "\n-> "));
    }
};

void add_payloads(const Record& record, std::map<std::string, std::size_t>& by_uri, Scenarios& all) {
    const Source& source = record.source;
    for (const StatedPayload& kept : record.payloads) {
        const std::string uri = value_of(kept, field::uri);
        if (kept.type == payload::generated) all.generated.push_back({source.name, kept.data, source.batch});
        if (kept.type == payload::feature) {
            by_uri[uri] = all.features.size();
            all.features.push_back({uri.empty() ? source.name : uri, kept.data, source.batch, !uri.empty()});
        }
        const auto feature = by_uri.find(uri);
        if (kept.type != payload::attempt || feature == by_uri.end()) continue;
        const std::string status = value_of(kept, field::status);
        all.attempts.push_back({record.session,
                                feature->second,
                                line_of(kept, field::line),
                                line_of(kept, field::step_line),
                                {.outcome = outcome_of_status(status),
                                 .status = status,
                                 .end = kept.place.time,
                                 .duration = parse_seconds(value_of(kept, field::seconds)),
                                 .message = kept.data}});
    }
    for (const auto* remarks : {&record.damage, &record.blemishes}) {
        for (const Message& remark : *remarks)
            all.damage.push_back(fmt::format("{}:{}: {}", source.name, remark.line, remark.text));
    }
}

}  // namespace

std::unique_ptr<Tracker> make_tracker() { return std::make_unique<ScenarioTracker>(); }

Test test_of(const Observation& seen) {
    return {.name = seen.name,
            .full_name = seen.full_name,
            .class_name = seen.class_name,
            .method_name = seen.method_name};
}

std::optional<SeenResult> as_scenario(ObservationRef result, ObservationRef found) {
    const Observation seen = *result;
    const Test test = test_of(seen);
    TestName name = test_name_of(test);
    if (const TestName known = found ? test_name_of(test_of(*found)) : TestName(); !known.type.empty()) {
        const bool is_row = test.full_name.ends_with(')');
        name = {known.type, known.method, is_row ? test.full_name : known.shown};
        if (!is_row && test.name.ends_with(')')) name.shown = test.name;
    }
    if (name.type.empty()) return std::nullopt;
    const Record& record = result.record();
    return SeenResult{record.source.name,
                      record.session_id,
                      record.source.batch,
                      std::move(name),
                      {.outcome = seen.outcome,
                       .status = seen.status,
                       .label = seen.label,
                       .start = seen.start,
                       .end = seen.end ? seen.end : record.last_test_event,
                       .duration = seen.duration,
                       .message = seen.message,
                       .stack_trace = seen.stack_trace,
                       .output = seen.output}};
}

Scenarios::Scenarios(const Store& store) {
    for (const Record* session : store.sessions(provider_id)) {
        std::map<std::string, std::size_t> by_uri;
        add_payloads(*session, by_uri, *this);
        for (const Record* run : session->runs) add_payloads(*run, by_uri, *this);
    }
}

}  // namespace testtape::reqnroll
