#include "analyzers/redaction/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyzers/redaction/declarations.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/slices.hpp"

namespace testtape::redaction {
namespace {

using keys::Kind;
using KeptBody = std::optional<EventBody>;

/// The root of a tree is named by its file, and so is the result of a whole file.
std::string title_masked(std::string_view text, bool suite, Masks& masks) {
    constexpr std::size_t ending = 4;
    const bool binary = is_listed(text.substr(text.size() - std::min(text.size(), ending)), ".dll .exe");
    const bool is_path = suite ? binary || is_absolute(text) : binary && is_absolute(text);
    return is_path ? masks.path(text) : masks.name(text);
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
            kept += is_absolute(word) ? masks.path(word) : masks.fragment(word);
        }
    }
    return kept;
}

class KeyRedactor {
public:
    KeyRedactor(const Rules& rules, Masks& masks) : rules_(&rules), masks_(&masks) {}

    KeptBody operator()(const TestRequested& event) const { return TestRequested{kept(event.test)}; }
    KeptBody operator()(const TestFound& event) const { return TestFound{kept(event.test)}; }
    KeptBody operator()(const TestStarted& event) const { return TestStarted{kept(event.test)}; }
    KeptBody operator()(const Output& /*event*/) const { return dropped(Removal::output); }

    KeptBody operator()(const TestFinished& event) const {
        return TestFinished{kept(event.test), kept(event.result)};
    }

    KeptBody operator()(const Subject& event) const {
        return Subject{declared_words(event.role), masks_->path(event.name)};
    }

    KeptBody operator()(const Fact& event) const {
        auto value = kept(declared(Kind::fact, event.name, event.group), event.value);
        if (!value) return dropped(Removal::fact);
        return Fact{event.group, event.name, std::move(*value)};
    }

    KeptBody operator()(const Step& event) const {
        return Step{declared_words(event.name), event.edge,
                    is_declared_word(event.topic) ? event.topic : masks_->id(event.topic),
                    is_declared_word(event.text) ? event.text : ""};
    }

    KeptBody operator()(const Selection& event) const {
        return Selection{declared_words(event.stage), declared_words(event.language),
                         masked_request(event.text, *masks_)};
    }

    KeptBody operator()(const Totals& event) const {
        Totals totals;
        for (const auto& [name, value] : event.counts) totals.counts.push_back({declared_words(name), value});
        return totals;
    }

    /// An entry of an unknown topic keeps its place, which may mean something to its neighbours.
    KeptBody operator()(const Log& event) const {
        const keys::Key* topic = declared(Kind::topic, event.topic);
        if (!event.text.empty() && (topic == nullptr || topic->keep == Keep::key))
            masks_->count(Removal::log);
        if (topic == nullptr) return Log{"other", ""};
        auto text = kept(topic, event.text);
        if (!text) return dropped(Removal::log);
        return Log{event.topic, std::move(*text)};
    }

    KeptBody operator()(const Cancellation& event) const {
        return Cancellation{declared_words(event.topic), message(event.text)};
    }

    KeptBody operator()(const Diagnostic& event) const {
        return Diagnostic{
            event.severity, declared_words(event.code),
            event.code == "cut" ? "the file ends early" : "a part of the file is not as it should be"};
    }

    KeptBody operator()(const Opaque& event) const {
        masks_->count(Removal::opaque);
        auto data = kept(declared(Kind::payload, event.payload.type), event.payload.data);
        if (!data) return std::nullopt;
        return Opaque{{event.payload.type, 1, kept(event.payload.fields), std::move(*data)}};
    }

private:
    [[nodiscard]] KeptBody dropped(Removal what) const {
        masks_->count(what);
        return std::nullopt;
    }

    [[nodiscard]] std::string message(std::string_view text, bool of_test = false) const {
        if (text.empty()) return {};
        masks_->count(Removal::message);
        return rules_->message != nullptr ? rules_->message(text, of_test, *masks_) : std::string(removed);
    }

    [[nodiscard]] std::optional<std::string> kept(const keys::Key* key, const std::string& text) const {
        const auto only_if = [&](bool has_shape) { return has_shape ? std::optional(text) : std::nullopt; };
        switch (key != nullptr ? key->keep : Keep::nothing) {
            case Keep::nothing: break;
            case Keep::key: return "";
            case Keep::presence:
                return text.empty() ? "" : std::string(key->detail.empty() ? removed : key->detail);
            case Keep::words: return declared_words(text);
            case Keep::number: return only_if(is_number(text));
            case Keep::time: return only_if(is_time(text));
            case Keep::target_framework: return only_if(is_target_framework(text));
            case Keep::version: return std::string(version_in(text));
            case Keep::id: return is_target_framework(text) ? text : masks_->id(text);
            case Keep::command:
                masks_->count(Removal::command_line);
                return fmt::format("(command {}){}", masks_->serial(text), phrases_in(text, key->detail));
            case Keep::name: return masks_->name(text);
            case Keep::path: return masks_->path(text);
            case Keep::request: return masked_request(text, *masks_);
            case Keep::message: return message(text);
        }
        return std::nullopt;
    }

    [[nodiscard]] std::vector<Field> kept(const std::vector<Field>& fields) const {
        std::vector<Field> all;
        for (const auto& [name, value] : fields) {
            if (auto text = kept(declared(Kind::field, name), value)) all.push_back({name, std::move(*text)});
        }
        return all;
    }

    [[nodiscard]] Test kept(const Test& test) const {
        Masks& masks = *masks_;
        const std::string_view class_name = test.class_name;
        if (is_absolute(class_name))
            masks.secret(class_name.substr(0, class_name.size() - file_name(class_name).size()));
        masks.note_test(test.full_name);
        masks.note_test(test.name);
        if (!test.payload.type.empty()) masks.count(Removal::opaque);
        Test bare{.id = masks.id(test.id), .parent_id = masks.id(test.parent_id), .suite = test.suite};
        bare.full_name = title_masked(test.full_name, test.suite, masks);
        bare.name = title_masked(test.name, test.suite, masks);
        bare.type = declared_words(test.type);
        bare.class_name = masks.name(test.class_name);
        bare.method_name = masks.name(test.method_name);
        bare.state = test.state;
        bare.skip_reason = message(test.skip_reason, true);
        if (auto fields = kept(test.payload.fields); !fields.empty())
            bare.payload = {declared_words(test.payload.type), 1, std::move(fields)};
        (rules_->complete_test != nullptr ? rules_->complete_test : add_categories)(test, bare, masks);
        return bare;
    }

    [[nodiscard]] Result kept(const Result& result) const {
        if (!result.stack_trace.empty()) masks_->count(Removal::stack_trace);
        if (!result.output.empty()) masks_->count(Removal::output);
        masks_->count(Removal::attachment, result.attachments.size());
        return {.outcome = result.outcome,
                .status = declared_words(result.status),
                .label = declared_words(result.label),
                .restated = result.restated,
                .start = result.start,
                .end = result.end,
                .duration = result.duration,
                .message = message(result.message, true),
                .reason = message(result.reason, true)};
    }

    static void add_categories(const Test& original, Test& bare, Masks& masks) {
        for (const auto& [name, value] : original.properties) {
            if (!is_listed(name, "Category TestCategory")) {
                masks.count(Removal::property);
                continue;
            }
            bare.properties.push_back({name, masks.name(value)});
            masks.keep_property(name);
        }
    }

    const Rules* rules_;
    Masks* masks_;
};

}  // namespace

std::optional<EventBody> by_keys(const EventBody& body, const Rules& rules, Masks& masks) {
    return std::visit(KeyRedactor(rules, masks), body);
}

}  // namespace testtape::redaction
