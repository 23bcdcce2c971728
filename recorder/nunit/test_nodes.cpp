#include "recorder/nunit/test_nodes.hpp"

#include <optional>
#include <string_view>
#include <utility>

#include "engine/support/time.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

using pugi::xml_node;

std::optional<RunState> parse_state(std::string_view word) {
    if (word == "Runnable") return RunState::runnable;
    if (word == "Explicit") return RunState::on_request;
    if (word == "Ignored") return RunState::ignored;
    if (word == "Skipped") return RunState::skipped;
    if (word == "NotRunnable") return RunState::invalid;
    return std::nullopt;
}

[[gnu::flatten]] Outcome outcome_of(std::string_view status) {
    if (status == "Passed") return Outcome::passed;
    if (status == "Failed") return Outcome::failed;
    if (status == "Skipped") return Outcome::skipped;
    return Outcome::other;
}

[[gnu::noinline]] bool assign(std::string& member, std::string_view value) {
    member.resize(value.size());
    value.copy(member.data(), value.size());
    return true;
}

template <class Member, class T>
bool assign(Member& member, const std::optional<T>& value) {
    if (value) member = *value;
    return value.has_value();
}

[[gnu::flatten]] bool take_attribute(Test& test, std::string_view name, std::string_view value) {
    if (name == "id") return assign(test.id, value);
    if (name == "name") return assign(test.name, value);
    if (name == "fullname") return assign(test.full_name, value);
    if (name == "methodname") return assign(test.method_name, value);
    if (name == "classname") return assign(test.class_name, value);
    if (name == "parentId") return assign(test.parent_id, value);
    if (name == "type") return assign(test.type, value);
    return name == "runstate" && assign(test.state, parse_state(value));
}

[[gnu::flatten]] bool take_attribute(Result& result, std::string_view name, std::string_view value) {
    if (name == "result") return assign(result.status, value);
    if (name == "label") return assign(result.label, value);
    if (name == "start-time") return assign(result.start, parse_instant(value));
    if (name == "end-time") return assign(result.end, parse_instant(value));
    return name == "duration" && assign(result.duration, parse_seconds(value));
}

bool is_text(xml_node node) { return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata; }

/// Removes an element that has nothing more to say.
void prune(xml_node node) {
    if (node.first_child().empty() && node.first_attribute().empty()) node.parent().remove_child(node);
}

std::string take_text(xml_node node) {
    std::string text = text_of(node);
    for (xml_node child = node.first_child(); !child.empty();) {
        const xml_node part = std::exchange(child, child.next_sibling());
        if (is_text(part)) node.remove_child(part);
    }
    prune(node);
    return text;
}

/// Calls `take` for each child of `list` with this name, then prunes what it emptied.
void take_each(xml_node list, const char* name, const auto& take) {
    for (xml_node child = list.child(name); !child.empty();) {
        const xml_node item = std::exchange(child, child.next_sibling(name));
        take(item);
        prune(item);
    }
    prune(list);
}

void take_children(Test& test, xml_node node) {
    take_each(node.child("properties"), "property", [&](xml_node property) {
        const Field& taken = test.properties.emplace_back(property.attribute("name").value(),
                                                          property.attribute("value").value());
        if (taken.name == "_SKIPREASON") test.skip_reason = taken.value;
        property.remove_attribute("name");
        property.remove_attribute("value");
    });
}

void take_children(Result& result, xml_node node) {
    const xml_node failure = node.child("failure");
    result.message = take_text(failure.child("message"));
    result.stack_trace = take_text(failure.child("stack-trace"));
    prune(failure);
    const xml_node reason = node.child("reason");
    result.reason = take_text(reason.child("message"));
    prune(reason);
    result.output = take_text(node.child("output"));
    take_each(node.child("attachments"), "attachment", [&](xml_node attachment) {
        result.attachments.push_back({.name = take_text(attachment.child("description")),
                                      .location = take_text(attachment.child("filePath"))});
    });
}

/// All but the payload's fields. It keeps the room that its strings have.
void reset(Test& test) {
    for (std::string* text :
         {&test.id, &test.parent_id, &test.name, &test.full_name, &test.type, &test.class_name,
          &test.method_name, &test.skip_reason, &test.payload.type, &test.payload.data}) {
        text->clear();
    }
    test.state = RunState::unstated;
    test.properties.clear();
    test.payload.version = 0;
}

void read_piece(const Piece& piece, Test& test, Result* result) {
    reset(test);
    const xml_node node = piece.node;
    test.suite = piece.bare == nullptr && piece.name().ends_with("-suite");
    Payload& rest = test.payload;
    std::size_t fields = 0;
    const auto take = [&](std::string_view name, std::string_view value) {
        if (take_attribute(test, name, value) || (result != nullptr && take_attribute(*result, name, value)))
            return;
        if (fields == rest.fields.size()) rest.fields.emplace_back();
        assign(rest.fields[fields].name, name);
        assign(rest.fields[fields++].value, value);
    };
    if (piece.bare != nullptr) {
        for (const auto& [name, value] : piece.bare->attributes()) take(name, value);
    }
    for (auto attribute = node.first_attribute(); attribute; attribute = attribute.next_attribute())
        take(attribute.name(), attribute.value());
    rest.fields.resize(fields);
    if (!node.first_child().empty()) {
        take_children(test, node);
        if (result != nullptr) take_children(*result, node);
        for (const xml_node child : node.children()) rest.data += xml_of(child);
    }
    if (!rest.fields.empty() || !rest.data.empty()) {
        assign(rest.type, payload::node);
        rest.version = 1;
    }
}

class StringWriter final : public pugi::xml_writer {
public:
    explicit StringWriter(std::string& text) : text_(&text) {}
    void write(const void* data, std::size_t size) override {
        text_->append(static_cast<const char*>(data), size);
    }

private:
    std::string* text_;
};

}  // namespace

void read_test(xml_node node, Test& test) { read_test(Piece{.node = node}, test); }

void read_result(xml_node node, TestFinished& finished) { read_result(Piece{.node = node}, finished); }

void read_test(const Piece& piece, Test& test) { read_piece(piece, test, nullptr); }

void read_result(const Piece& piece, TestFinished& finished) {
    finished.result = {};
    read_piece(piece, finished.test, &finished.result);
    finished.result.outcome = outcome_of(finished.result.status);
}

std::string text_of(xml_node node) {
    std::string text;
    for (const xml_node child : node.children()) {
        if (is_text(child)) text += child.value();
    }
    return text;
}

std::string xml_of(xml_node node) {
    std::string text;
    StringWriter writer(text);
    node.print(writer, "", pugi::format_raw | pugi::format_attribute_single_quote);
    return text;
}

}  // namespace testtape::nunit
