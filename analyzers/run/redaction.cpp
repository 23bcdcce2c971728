#include "analyzers/run/redaction.hpp"

#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/text.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

using redaction::is_listed;
using redaction::listed_or_other;
using redaction::Masks;
using redaction::Removal;

constexpr std::string_view log_topics = "information warning error crash throttled planned-stop stop death";

std::optional<std::string> masked_source(const Source& source, Masks& masks) {
    if (source.kind != source_kind) return std::nullopt;
    return masks.file(file_name(source.name)) + ".tape";
}

Test redacted_test(const Test& test, Masks& masks) {
    Test kept = redaction::bare_test(test, masks);
    masks.count(Removal::property, test.properties.size());
    kept.payload = {.type = std::string(test_payload), .version = 1};
    for (const auto& [name, value] : test.payload.fields) {
        if (name == field::left_out) kept.payload.fields.push_back({name, "the request leaves it out"});
        if (is_listed(name, "shard attempt") && redaction::is_number(value))
            kept.payload.fields.push_back({name, value});
        if (name == field::worker) kept.payload.fields.push_back({name, masks.id(value)});
    }
    return kept;
}

std::optional<EventBody> redacted_statement(const Fact& stated, Masks& masks) {
    const auto& [its_group, name, value] = stated;
    const bool is_count =
        is_listed(name, "jobs exit-code shard") && value.find_first_not_of("0123456789/") == npos;
    if (its_group == group && is_count) return stated;
    if (its_group == group &&
        is_listed(name, "framework platform strategy request starts variant generation")) {
        // Which words a provider has is not known here, but its own are short and in lower case.
        const bool is_word = name != fact::variant && name != fact::generation && value.size() <= 10 &&
                             value.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == npos;
        return Fact{its_group, name, is_word ? value : std::to_string(masks.serial(value))};
    }
    masks.count(name == fact::command_line ? Removal::command_line : Removal::fact);
    return std::nullopt;
}

std::optional<EventBody> redacted_body(const EventBody& body, Masks& masks) {
    const std::string removed(redaction::removed);
    if (const auto* e = std::get_if<Subject>(&body))
        return Subject{std::string(suite_role), masks.path(e->name)};
    if (const auto* e = std::get_if<Fact>(&body)) return redacted_statement(*e, masks);
    if (const auto* e = std::get_if<TestFound>(&body)) return TestFound{redacted_test(e->test, masks)};
    if (const auto* e = std::get_if<TestStarted>(&body)) return TestStarted{redacted_test(e->test, masks)};
    if (const auto* e = std::get_if<TestFinished>(&body)) {
        Result result = redaction::bare_result(e->result, masks);
        if (is_listed(e->result.label,
                      "timeout crash framework-error withheld unasked unreached setup passed-over xfailed "
                      "skipped-inside"))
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
        masks.count(Removal::message);
        return Log{listed_or_other(e->topic, log_topics), removed};
    }
    if (const auto* e = std::get_if<Cancellation>(&body))
        return Cancellation{listed_or_other(e->topic, log_topics), removed};
    if (std::holds_alternative<Selection>(body)) return Selection{std::string(request_stage), "", removed};
    return redaction::dropped(body, masks);
}

}  // namespace

redaction::Rules redaction_rules() {
    return {std::string(provider_id), masked_source, redacted_body, topic::information};
}

}  // namespace testtape::run
