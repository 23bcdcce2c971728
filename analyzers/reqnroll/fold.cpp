#include "analyzers/reqnroll/fold.hpp"

#include <fmt/format.h>

#include <algorithm>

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

}  // namespace

void ScenarioFold::take(const Event& event, const Catalog& catalog) {
    const Place& place = event.place;
    if (const auto* finished = std::get_if<TestFinished>(&event.body)) {
        if (!found_.empty() || may_be_scenario(finished->test))
            take_result(place, *finished, catalog.source_of(place.session));
    } else if (const auto* found = std::get_if<TestFound>(&event.body)) {
        if (may_be_scenario(found->test)) found_[{place.run, found->test.id}] = test_name_of(found->test);
    } else if (const auto* opaque = std::get_if<Opaque>(&event.body)) {
        if (catalog.session(place.session).provider == provider_id && opaque->payload.version == 1)
            take_payload(place, opaque->payload, catalog.source_of(place.session));
    } else if (const auto* remark = std::get_if<Diagnostic>(&event.body)) {
        if (catalog.session(place.session).provider == provider_id)
            damage.push_back(
                fmt::format("{}:{}: {}", catalog.source_of(place.session).name, place.line, remark->text));
    }
}

void ScenarioFold::take_result(const Place& place, const TestFinished& finished, const Source& source) {
    const Test& test = finished.test;
    if (test.suite) return;
    TestName name = test_name_of(test);
    if (const auto found = found_.find({place.run, test.id}); found != found_.end() && !test.id.empty()) {
        const bool is_row = test.full_name.ends_with(')');
        name = {found->second.type, found->second.method, is_row ? test.full_name : found->second.shown};
        if (!is_row && test.name.ends_with(')')) name.shown = test.name;
    }
    if (name.type.empty()) return;
    on_result({place, source.name, source.batch, test.id, test.full_name, std::move(name), finished.result});
}

void ScenarioFold::take_payload(const Place& place, const Payload& kept, const Source& source) {
    const std::string uri = value_of(kept, field::uri);
    if (kept.type == payload::generated) generated.push_back({source.name, kept.data, source.batch});
    if (kept.type == payload::feature) {
        by_uri_[{place.session, uri}] = features.size();
        features.push_back({uri.empty() ? source.name : uri, kept.data, source.batch, !uri.empty()});
    }
    const auto feature = by_uri_.find({place.session, uri});
    if (kept.type != payload::attempt || feature == by_uri_.end()) return;
    const std::string status = value_of(kept, field::status);
    attempts.push_back({place,
                        source.name,
                        feature->second,
                        line_of(kept, field::line),
                        line_of(kept, field::step_line),
                        {.outcome = outcome_of_status(status),
                         .status = status,
                         .end = place.time,
                         .duration = parse_seconds(value_of(kept, field::seconds)),
                         .message = kept.data}});
}

}  // namespace testtape::reqnroll
