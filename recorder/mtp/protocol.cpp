#include "recorder/mtp/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/input/frames.hpp"
#include "recorder/input/json.hpp"
#include "recorder/mtp/slices.hpp"

namespace testtape::mtp {
namespace {

using nlohmann::json;

/// A process serves one request at a time, so the id need not be new.
constexpr std::string_view run_id = "7e577a9e-0000-4000-8000-000000000001";

/// In ASCII, since older servers count characters and not bytes.
std::string text_of(json message) {
    message["jsonrpc"] = "2.0";
    return message.dump(-1, ' ', true, json::error_handler_t::replace);
}

std::string request(int id, std::string_view method, json parameters) {
    return text_of({{"id", id}, {"method", method}, {"params", std::move(parameters)}});
}

json parameters_with(std::string_view filter) {
    json parameters = {{"runId", run_id}};
    if (!filter.empty()) parameters["filter"] = filter;
    return parameters;
}

std::string text_at(const json& object, std::string_view name) {
    const json& value = member(object, name);
    return value.is_null() ? "" : value.get<std::string>();
}

Node node_of(const json& from) {
    Node node{.uid = from.at("uid"),
              .display_name = text_at(from, "display-name"),
              .state = text_at(from, "execution-state"),
              .vstest_name = text_at(from, "vstest.TestCase.FullyQualifiedName"),
              .type = text_at(from, "location.type"),
              .method = std::string(before(text_at(from, "location.method"), "(")),
              .superseded = member(from, "retry.is-superseded") == true,
              .message = text_at(from, "error.message"),
              .stack_trace = text_at(from, "error.stacktrace"),
              .standard_output = text_at(from, "standardOutput"),
              .standard_error = text_at(from, "standardError")};
    if (node.state == "cancelled") node.state = state::canceled;
    if (const json& time = member(from, "time.duration-ms"); !time.is_null()) {
        constexpr double longest = 1e12;
        const std::chrono::duration<double, std::milli> taken(std::clamp(time.get<double>(), 0.0, longest));
        node.duration = std::chrono::round<Ticks>(taken);
    }
    for (const json& trait : member(from, "traits")) {
        for (const auto& pair : trait.items())
            node.traits.push_back({pair.key(), text_at(trait, pair.key())});
    }
    return node;
}

void take_log(const json& parameters, Message& message) {
    const std::string level = text_at(parameters, "level");
    if (level == "Trace" || level == "Debug") return;
    Severity severity = level == "Warning" ? Severity::warning : Severity::note;
    if (level == "Error" || level == "Critical") severity = Severity::error;
    message.notices.push_back({severity, text_at(parameters, "message")});
}

}  // namespace

std::string framed(std::string_view text) {
    return with_content_length(text, "Content-Type: application/testingplatform\r\n");
}

std::optional<std::string_view> next_frame(Cursor& bytes) {
    const auto frame = take_frame(bytes, longest_message);
    if (frame && !frame->fault.empty()) throw Error(frame->fault);
    return frame ? std::optional(frame->text) : std::nullopt;
}

Message decode(std::string_view text) try {
    const json whole = parse_json(text);
    const json& parameters = member(whole, "params");
    const std::string method = text_at(whole, "method");
    Message message{.answers = method.empty() && whole.contains("id")};
    if (const json& error = member(whole, "error"); !error.is_null()) {
        message.refuses = true;
        message.notices.push_back({Severity::error, text_at(error, "message")});
    } else if (method == "client/log") {
        take_log(parameters, message);
    } else if (method == "testing/testUpdates/tests") {
        for (const json& change : member(parameters, "changes")) {
            const json& node = change.at("node");
            if (text_at(node, "node-type") != "group") message.nodes.push_back(node_of(node));
        }
    }
    return message;
} catch (const json::exception& error) {
    throw Error(std::string(after(error.what(), "] ")));
}

std::string initialize_request(std::string_view client, int process_id) {
    return request(1, "initialize",
                   {{"processId", process_id},
                    {"clientInfo", {{"name", client}, {"version", "1.0.0"}}},
                    {"capabilities", {{"testing", {{"debuggerProvider", false}}}}}});
}

std::string discovery_request(std::string_view filter) {
    return request(2, "testing/discoverTests", parameters_with(filter));
}

std::string run_request(std::string_view filter) {
    return request(2, "testing/runTests", parameters_with(filter));
}

std::string run_request(std::span<const Node> tests) {
    json nodes = json::array();
    for (const Node& test : tests) nodes.push_back({{"uid", test.uid}, {"display-name", test.display_name}});
    return request(2, "testing/runTests", {{"runId", run_id}, {"tests", std::move(nodes)}});
}

std::string exit_notification() { return text_of({{"method", "exit"}, {"params", json::object()}}); }

}  // namespace testtape::mtp
