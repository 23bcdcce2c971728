#include "analyzers/platform/redaction/tests.hpp"

#include <algorithm>
#include <array>

#include "analyzers/platform/redaction/filter_string.hpp"
#include "analyzers/platform/redaction/leads.hpp"
#include "analyzers/platform/redaction/messages.hpp"
#include "analyzers/redaction/rules.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/text.hpp"
#include "schemas/nunit.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::platform {
namespace {

constexpr std::string_view node_types =
    "TestMethod TestFixture ParameterizedMethod TestSuite Assembly SetUpFixture ParameterizedFixture "
    "GenericFixture GenericMethod Theory Namespace Project ParameterizedTest Test DataDrivenTest "
    "DataDrivenDataRow collection class";

constexpr std::string_view outcome_words =
    "Passed Failed Skipped Inconclusive Warning Explicit Ignored Invalid Error Cancelled Pass Fail Skip "
    "NotRun "
    "Success Failure NotRunnable NotExecuted Aborted Timeout PassedButRunAborted Disconnected Completed "
    "InProgress Pending None NotFound unsent disabled rerunFailure rerunError flakyFailure flakyError";

constexpr std::string_view counter_words =
    "total passed failed skipped tests failures errors warnings inconclusive not-run ignored invalid "
    "executed "
    "error timeout aborted passedButRunAborted notRunnable notExecuted disconnected warning completed "
    "inProgress pending disabled skip skips";

/// Writers of JUnit files invent tests with these in their names, and count them in ways of their own.
constexpr auto invented_names = std::to_array<std::string_view>(
    {"TestMain", "Root Suite", "\" hook", "Test execution failure:", "Test suite failed to run"});

void keep_invented(std::string_view original, std::string& masked) {
    for (const std::string_view phrase : invented_names) {
        if (original == phrase) masked = phrase;
        const bool as_part = phrase != invented_names[0] && phrase != invented_names[1];
        if (as_part && contains(original, phrase) && !contains(masked, phrase))
            masked.append(" ").append(phrase);
    }
}

std::vector<Field> masked_properties(const std::vector<Field>& properties, redaction::Masks& masks) {
    std::vector<Field> kept;
    for (const auto& [name, value] : properties) {
        const bool category = name == vstest::category_property || name == "TestCategory";
        // Which of them the filters name is known only after the first pass.
        if (!masks.learning() && !category && !masks.is_filtered_by(name)) {
            masks.count(redaction::Removal::property);
            continue;
        }
        kept.push_back({masked_property(name, masks), masked_value(name, value, Comparison::whole, masks)});
        masks.keep_property(kept.back().name);
    }
    return kept;
}

Test masked_test(const Test& test, redaction::Masks& masks) {
    follow_leads(test.payload, masks);
    Test masked = redaction::bare_test(test, masks);
    masked.type = redaction::listed_or_other(test.type, node_types);
    masked.skip_reason = reduced_message(test.skip_reason);
    masked.properties = masked_properties(test.properties, masks);
    if (masks.source().kind == kind::junit) {
        keep_invented(test.name, masked.name);
        keep_invented(test.full_name, masked.full_name);
    }
    const auto site = std::ranges::find(test.payload.fields, "site", &Field::name);
    if (site != test.payload.fields.end() &&
        redaction::is_listed(site->value, "Test SetUp TearDown Parent Child"))
        masked.payload = {.type = std::string(nunit::payload::node), .version = 1, .fields = {*site}};
    return masked;
}

/// A label may be several words, whose number counts.
std::string masked_label(std::string_view label) {
    std::string masked;
    while (!label.empty()) {
        const std::string_view word = label.substr(0, label.find(' '));
        masked += redaction::listed_or_other(word, outcome_words);
        masked += label.substr(word.size(), 1);
        label.remove_prefix(std::min(label.size(), word.size() + 1));
    }
    return masked;
}

Result masked_result(const Result& result, redaction::Masks& masks) {
    Result masked = redaction::bare_result(result, masks);
    masked.status = redaction::listed_or_other(result.status, outcome_words);
    masked.label = masked_label(result.label);
    masked.message = reduced_message(result.message);
    masked.reason = reduced_message(result.reason);
    return masked;
}

Totals masked_totals(const Totals& totals) {
    Totals masked;
    for (const auto& [name, value] : totals.counts)
        masked.counts.push_back({redaction::listed_or_other(name, counter_words), value});
    return masked;
}

}  // namespace

std::optional<EventBody> redacted_common(const EventBody& body, redaction::Masks& masks) {
    if (const auto* e = std::get_if<TestRequested>(&body)) return TestRequested{masked_test(e->test, masks)};
    if (const auto* e = std::get_if<TestFound>(&body)) return TestFound{masked_test(e->test, masks)};
    if (const auto* e = std::get_if<TestStarted>(&body)) return TestStarted{masked_test(e->test, masks)};
    if (const auto* e = std::get_if<TestFinished>(&body))
        return TestFinished{masked_test(e->test, masks), masked_result(e->result, masks)};
    if (const auto* e = std::get_if<Totals>(&body)) return masked_totals(*e);
    if (const auto* e = std::get_if<Diagnostic>(&body)) return reduced_diagnostic(*e);
    if (const auto* e = std::get_if<Opaque>(&body)) follow_leads(e->payload, masks);
    return redaction::dropped(body, masks);
}

}  // namespace testtape::platform
