#include "recorder/mtp/node_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "recorder/mtp/slices.hpp"

namespace testtape::mtp {
namespace {

constexpr std::string_view closing = "] } }";
constexpr std::string_view after_uid = " }, DisplayName = ";
constexpr std::string_view after_name = ", Properties = [";
constexpr std::string_view after_state = "TestNodeStateProperty { Explanation = ";
constexpr std::string_view before_exception = ", Exception = ";

struct State {
    std::string_view property;
    std::string_view word;
    bool has_exception = false;
};

constexpr std::array states = {
    State{"Discovered", state::discovered},   State{"InProgress", state::in_progress},
    State{"Passed", state::passed},           State{"Skipped", state::skipped},
    State{"Failed", state::failed, true},     State{"Error", state::error, true},
    State{"Timeout", state::timed_out, true}, State{"Cancelled", state::canceled, true},
};

bool starts_property(std::string_view text) {
    const auto end = std::ranges::find_if(text, [](unsigned char c) { return std::isalnum(c) == 0; });
    const std::string_view name(text.begin(), end);
    const std::string_view rest(end, text.end());
    return (name.ends_with("Property") || name.starts_with("Trx")) &&
           (rest.starts_with(" { ") || rest.starts_with(" [Id: "));
}

/// Where the display name that starts at `from` ends.
std::size_t end_of_name(std::string_view text, std::size_t from) {
    for (auto at = text.find(after_name, from); at != npos; at = text.find(after_name, at + 1)) {
        const std::string_view rest = text.substr(at + after_name.size());
        if (rest.empty() || starts_property(rest.substr(1))) return at;
    }
    return npos;
}

/// Takes the uid and the display name, and leaves the properties in `text`.
bool take_names(std::string_view& text, Node& node) {
    std::size_t uid_end = text.find(after_uid);
    const std::size_t name_end = end_of_name(text, uid_end);
    if (name_end == npos) return false;
    const std::string_view both = text.substr(0, name_end);
    // NUnit's uid ends with the display name, so the text between them may be a part of both.
    for (auto at = uid_end; at != npos; at = both.find(after_uid, at + 1)) {
        if (both.substr(0, at).ends_with(both.substr(at + after_uid.size()))) {
            uid_end = at;
            break;
        }
    }
    node.uid = both.substr(0, uid_end);
    node.display_name = both.substr(uid_end + after_uid.size());
    text.remove_prefix(name_end + after_name.size());
    return true;
}

void take_failure(std::string_view body, Node& node) {
    std::string_view exception = after(body, before_exception);
    if (node.state == state::timed_out) exception = exception.substr(0, exception.rfind(", Timeout = "));
    constexpr std::string_view frame = "\n   at ";
    const std::string_view said = before(exception, frame);
    node.stack_trace = exception.substr(std::min(said.size() + 1, exception.size()));
    node.message = before(body, before_exception);
    // The exception's type is a wrapper of the adapter's.
    if (node.message.empty()) node.message = contains(said, ": ") ? after(said, ": ") : said;
}

/// The state is the last property, but its message may quote another one. Leaves the other properties.
void take_state(std::string_view& text, Node& node) {
    const State* found = nullptr;
    std::size_t found_at = 0;
    for (auto at = text.rfind(after_state); at != npos && at > 0; at = text.rfind(after_state, at - 1)) {
        const auto* state = std::ranges::find_if(
            states, [&](const State& known) { return text.substr(0, at).ends_with(known.property); });
        if (state == states.end()) continue;
        const std::string_view body = without_suffix(text.substr(at + after_state.size()), " } ");
        const bool fits = state->has_exception ? contains(body, before_exception) : !contains(body, " }");
        if (fits || found == nullptr) {
            found = state;
            found_at = at;
        }
        if (fits) break;
    }
    if (found == nullptr) return;
    node.state = found->word;
    const std::string_view body = without_suffix(text.substr(found_at + after_state.size()), " } ");
    if (found->has_exception) {
        take_failure(body, node);
    } else {
        node.message = body;
    }
    text = without_suffix(text.substr(0, found_at - found->property.size()), ", ");
}

void take_property(std::string_view property, Node& node) {
    const std::string_view name = before(property, " ");
    const std::string_view body = without_suffix(after(property, " { "), " }");
    const auto member = [&](std::string_view start) { return between(body, start, ", "); };
    if (name == "StandardOutputProperty") {
        node.standard_output = after(body, " = ");
    } else if (name == "StandardErrorProperty") {
        node.standard_error = after(body, " = ");
    } else if (name == "TimingProperty") {
        node.duration = parse_clock(between(body, "Duration = ", " }"));
    } else if (name == "TestMetadataProperty") {
        node.traits.push_back(
            {std::string(between(body, "Key = ", ", Value = ")), std::string(after(body, ", Value = "))});
    } else if (name == "TestMethodIdentifierProperty") {
        const std::string space(member(", Namespace = "));
        node.type =
            (space.empty() ? "" : space + ".").append(between(body, ", TypeName = ", ", MethodName = "));
        node.method = member(", MethodName = ");
    } else if (name == "RetryAttemptProperty") {
        node.superseded = contains(body, "IsSuperseded = True");
    } else if (body.starts_with("Key = vstest.TestCase.FullyQualifiedName,")) {
        node.vstest_name = after(body, ", Value = ");
    } else if (property.starts_with("VSTestProperty [Id: TestCase.FullyQualifiedName]")) {
        node.vstest_name = without_suffix(after(property, "] [Value: "), "]");
    }
}

void take_properties(std::string_view text, Node& node) {
    std::size_t start = 1;
    for (auto at = text.find(", "); at != npos; at = text.find(", ", at + 1)) {
        if (at < start || !contains("}]", text.substr(at - 1, 1)) || !starts_property(text.substr(at + 2))) {
            continue;
        }
        take_property(text.substr(start, at - start), node);
        start = at + 2;
    }
    if (start < text.size()) take_property(without_suffix(text.substr(start), " "), node);
}

}  // namespace

bool is_update(std::string_view text) {
    // Not only at the start of the line, so that one which has been altered is not passed over in silence.
    constexpr std::size_t near = 40;
    return contains(after(text, "\n").substr(0, near), "TestNodeUpdateMessage");
}

bool is_whole_update(std::string_view text) { return trim(text).ends_with(closing); }

std::optional<Node> parse_update(std::string_view text) {
    if (!is_whole_update(text)) return std::nullopt;
    text = without_suffix(after(trim(text), "TestNode = TestNode { Uid = TestNodeUid { Value = "), closing);
    Node node;
    if (!take_names(text, node)) return std::nullopt;
    take_state(text, node);
    take_properties(text, node);
    return node;
}

}  // namespace testtape::mtp
