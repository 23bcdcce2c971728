#include "analyzers/run/redaction.hpp"

#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "schemas/followed_run.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

using redaction::is_listed;
using redaction::listed_or_other;
using redaction::Masks;
using redaction::Removal;

constexpr std::string_view log_topics =
    "information warning error crash throttled planned-stop stop death spread slow";

std::optional<std::string> masked_source(const Source& source, Masks& masks) {
    if (source.kind != source_kind) return std::nullopt;
    return masks.file(file_name(source.name)) + ".tape";
}

/// A filter of any framework, or the paths that a command names. Its own words and signs stay.
std::string masked_request(std::string_view text, Masks& masks) {
    constexpr std::string_view signs = " \"'()&|=~!,";
    constexpr std::string_view own_words =
        "-k -m --tag --exclude-tag and or not category trait name names the tests that failed last "
        "FullyQualifiedName DisplayName ClassName TestCategory Priority";
    if (masks.learning()) masks.name(text);  // A secret may have such signs in it.
    std::string kept;
    while (!text.empty()) {
        kept += take_all(text, signs);
        const std::string_view word = text.substr(0, text.find_first_of(signs));
        text.remove_prefix(word.size());
        if (word.empty() || is_listed(word, own_words)) {
            kept += word;
        } else {
            kept += redaction::is_absolute(word) ? masks.path(word) : masks.fragment(word);
        }
    }
    return kept;
}

Test redacted_test(const Test& test, Masks& masks) {
    Test kept = redaction::bare_test(test, masks);
    if (test.type == unread_type) kept.type = test.type;
    for (const auto& [name, value] : test.properties) {
        if (!is_listed(name, "Category TestCategory")) {
            masks.count(Removal::property);
            continue;
        }
        kept.properties.push_back({name, masks.name(value)});
        masks.keep_property(name);
    }
    kept.payload = {.type = std::string(test_payload), .version = 1};
    for (const auto& [name, value] : test.payload.fields) {
        if (name == field::left_out) kept.payload.fields.push_back({name, "the request leaves it out"});
        if (is_listed(name, "shard attempt") && redaction::is_number(value))
            kept.payload.fields.push_back({name, value});
        if (name == field::defines) kept.payload.fields.push_back({name, masks.name(value)});
        if (name == field::worker) kept.payload.fields.push_back({name, masks.id(value)});
    }
    return kept;
}

std::optional<EventBody> redacted_statement(const Fact& stated, std::string_view frameworks, Masks& masks) {
    const auto& [its_group, name, value] = stated;
    const bool is_count =
        is_listed(name, "jobs exit-code shard") && value.find_first_not_of("0123456789/") == npos;
    if (its_group == group && is_count) return stated;
    if (its_group == group &&
        is_listed(name, "framework platform strategy request starts variant generation")) {
        const bool is_word = value.empty() || is_listed(value, frameworks) ||
                             is_listed(value, "native smart full assembly discovery failed late");
        return Fact{its_group, name, is_word ? value : std::to_string(masks.serial(value))};
    }
    if (its_group == group && name == fact::scope) return Fact{its_group, name, masked_request(value, masks)};
    masks.count(name == fact::command_line ? Removal::command_line : Removal::fact);
    return std::nullopt;
}

std::optional<EventBody> redacted_body(const EventBody& body, std::string_view frameworks, Masks& masks) {
    const std::string removed(redaction::removed);
    if (const auto* e = std::get_if<Subject>(&body))
        return Subject{std::string(suite_role), masks.path(e->name)};
    if (const auto* e = std::get_if<Fact>(&body)) return redacted_statement(*e, frameworks, masks);
    if (const auto* e = std::get_if<TestFound>(&body)) return TestFound{redacted_test(e->test, masks)};
    if (const auto* e = std::get_if<TestStarted>(&body)) return TestStarted{redacted_test(e->test, masks)};
    if (const auto* e = std::get_if<TestFinished>(&body)) {
        Result result = redaction::bare_result(e->result, masks);
        if (is_listed(e->result.label,
                      "timeout crash framework-error withheld unasked unreached setup passed-over xfailed "
                      "skipped-inside order-dependent"))
            result.label = e->result.label;
        return TestFinished{redacted_test(e->test, masks), std::move(result)};
    }
    if (const auto* e = std::get_if<Step>(&body)) {
        return Step{listed_or_other(e->name, "session discovery batch task"), e->edge, masks.id(e->topic),
                    is_listed(e->text, "passed failed skipped ended completed crashed stopped broken")
                        ? e->text
                        : ""};
    }
    if (const auto* e = std::get_if<Log>(&body)) {
        if (e->topic == topic::spread) return Log{e->topic, masks.name(e->text)};
        masks.count(Removal::message);
        return Log{listed_or_other(e->topic, log_topics), removed};
    }
    if (const auto* e = std::get_if<Cancellation>(&body))
        return Cancellation{listed_or_other(e->topic, log_topics), removed};
    if (const auto* e = std::get_if<Selection>(&body)) {
        return Selection{std::string(request_stage), listed_or_other(e->language, frameworks),
                         masked_request(e->text, masks)};
    }
    return redaction::dropped(body, masks);
}

}  // namespace

redaction::Rules redaction_rules(std::string_view frameworks) {
    const auto redact = [own = std::string(frameworks)](const EventBody& body, Masks& masks) {
        return redacted_body(body, own, masks);
    };
    return {std::string(provider_id), masked_source, redact, topic::information};
}

}  // namespace testtape::run
