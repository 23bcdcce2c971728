#include "recorder/vstest/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "schemas/vstest.hpp"

namespace testtape::vstest {
namespace {

using Json = nlohmann::ordered_json;

constexpr int depth_limit = 64;
constexpr std::size_t longest_length = 5;
constexpr unsigned bits_in_group = 7;
constexpr unsigned more_follows = 0x80;

/// Null if there is none.
const Json& member(const Json& object, std::string_view name) {
    static const Json null;
    const auto found = object.find(name);
    return found == object.end() ? null : *found;
}

std::string text_of(const Json& value) { return value.is_null() ? "" : value.get<std::string>(); }

const Json::array_t& items_of(const Json& value) {
    static const Json::array_t none;
    return value.is_null() ? none : value.get_ref<const Json::array_t&>();
}

const Json& property(const Json& object, std::string_view id) {
    for (const Json& entry : items_of(member(object, "Properties"))) {
        if (member(member(entry, "Key"), "Id") == id) return member(entry, "Value");
    }
    return member(Json(), id);
}

/// Protocols 0, 1 and 3 keep even the built-in fields among the properties.
const Json& field(const Json& object, std::string_view type, std::string_view name) {
    return object.contains(name) ? member(object, name) : property(object, fmt::format("{}.{}", type, name));
}

/// An enum travels as its number or as its name.
std::size_t index_in(std::span<const std::string_view> names, const Json& value) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (value == i || value == names[i]) return i;
    }
    return 0;
}

Test test_of(const Json& json) {
    const auto text = [&](std::string_view name) { return text_of(field(json, "TestCase", name)); };
    Test test{.id = text("Id"), .name = text("DisplayName"), .full_name = text("FullyQualifiedName")};
    if (test.full_name.empty()) throw Error("a test case has no name");
    if (test.name.empty()) test.name = test.full_name;
    for (const std::string_view id : {"NUnit.TestCategory", "MSTestDiscoverer.TestCategory"}) {
        for (const Json& category : items_of(property(json, id))) {
            test.properties.push_back({std::string(category_property), text_of(category)});
        }
    }
    for (const Json& trait : items_of(property(json, "TestObject.Traits"))) {
        test.properties.push_back({text_of(member(trait, "Key")), text_of(member(trait, "Value"))});
    }
    return test;
}

void take_tests(Message& message, const Json& tests, int protocol) {
    for (const Json& json : items_of(tests)) {
        message.tests.push_back({.test = test_of(json),
                                 .source = text_of(field(json, "TestCase", "Source")),
                                 .executor = text_of(field(json, "TestCase", "ExecutorUri")),
                                 .json = json.dump(),
                                 .protocol = protocol});
    }
}

void take_results(Message& message, const Json& change) {
    constexpr std::array<std::string_view, 5> words = {"None", "Passed", "Failed", "Skipped", "NotFound"};
    constexpr std::array outcomes = {Outcome::other, Outcome::passed, Outcome::failed, Outcome::skipped,
                                     Outcome::not_run};
    for (const Json& json : items_of(member(change, "NewTestResults"))) {
        const std::size_t outcome = index_in(words, field(json, "TestResult", "Outcome"));
        Test test = test_of(member(json, "TestCase"));
        message.results.push_back({std::move(test.id),
                                   std::move(test.full_name),
                                   {.outcome = outcomes.at(outcome),
                                    .status = std::string(words.at(outcome)),
                                    .message = text_of(field(json, "TestResult", "ErrorMessage")),
                                    .stack_trace = text_of(field(json, "TestResult", "ErrorStackTrace"))}});
    }
}

void take_run_end(Message& message, const Json& payload) {
    const Json& end = member(payload, "TestRunCompleteArgs");
    message.kind = Message::Kind::run_end;
    message.aborted = member(end, "IsAborted") == true || member(end, "IsCanceled") == true;
    take_results(message, member(payload, "LastRunTests"));
    if (const Json& error = member(member(end, "Error"), "Message"); error.is_string()) {
        message.notices.push_back({Severity::error, text_of(error)});
    }
}

Message message_of(const Json& json) {
    using enum Message::Kind;
    const std::string type = text_of(member(json, "MessageType"));
    if (type.empty()) throw Error("it has no type");
    const Json& payload = member(json, "Payload");
    const int protocol = json.value("Version", 1);

    Message message;
    if (type == "TestSession.Connected") {
        message.kind = connected;
    } else if (type == "ProtocolVersion") {
        message.kind = version;
        message.protocol = payload.get<int>();
    } else if (type == "ProtocolError") {
        message.kind = refusal;
    } else if (type == "TestSession.Message") {
        constexpr std::array<std::string_view, 3> levels = {"Informational", "Warning", "Error"};
        message.notices.push_back({static_cast<Severity>(index_in(levels, member(payload, "MessageLevel"))),
                                   text_of(member(payload, "Message"))});
    } else if (type == "TestDiscovery.TestFound") {
        take_tests(message, payload, protocol);
    } else if (type == "TestDiscovery.Completed") {
        message.kind = discovery_end;
        message.aborted = member(payload, "IsAborted") == true || member(payload, "TotalTests") == -1;
        take_tests(message, member(payload, "LastDiscoveredTests"), protocol);
    } else if (type == "TestExecution.StatsChange") {
        take_results(message, payload);
    } else if (type == "TestExecution.Completed") {
        take_run_end(message, payload);
    }
    return message;
}

std::string request(int protocol, std::string_view type, Json payload) {
    Json message;
    if (protocol > 1) message["Version"] = protocol;
    message["MessageType"] = type;
    message["Payload"] = std::move(payload);
    return message.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json payload_for(std::span<const std::filesystem::path> sources, std::string_view settings) {
    Json payload;
    for (const auto& source : sources) payload["Sources"].push_back(source.string());
    payload["RunSettings"] = settings;
    return payload;
}

}  // namespace

std::string framed(std::string_view text) {
    std::string frame;
    std::size_t rest = text.size();
    for (; rest >= more_follows; rest >>= bits_in_group) frame += static_cast<char>(rest | more_follows);
    frame += static_cast<char>(rest);
    return frame.append(text);
}

std::optional<std::string_view> next_frame(Cursor& bytes) {
    std::uint64_t size = 0;
    for (std::size_t group = 0;; ++group) {
        if (group == longest_length) throw Error("its length is not well-formed");
        if (bytes.at_end()) return std::nullopt;
        const auto byte = static_cast<unsigned char>(bytes.take(1).front());
        size |= std::uint64_t{byte & ~more_follows} << (group * bits_in_group);
        if (byte < more_follows) break;
    }
    if (size > message_limit) {
        throw Error(
            fmt::format("it has {}, and the limit is {}", counted(size, "byte"), grouped(message_limit)));
    }
    if (bytes.ahead(size).size() < size) return std::nullopt;
    return bytes.take(size);
}

Message decode(std::string_view text) {
    // Writing a test case out again takes stack for each level.
    const auto check_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
        if (depth > depth_limit) throw Error("it is nested too deeply");
        return true;
    };
    try {
        return message_of(Json::parse(text, check_depth));
    } catch (const Json::parse_error&) {
        throw Error("it is not JSON");
    } catch (const Json::exception&) {
        throw Error("it has a member of the wrong type");
    }
}

std::string version_request() { return request(0, "ProtocolVersion", newest_protocol); }

std::string discovery_request(int protocol, std::span<const std::filesystem::path> sources,
                              std::string_view settings) {
    return request(protocol, "TestDiscovery.Start", payload_for(sources, settings));
}

std::string run_request(int protocol, std::span<const std::filesystem::path> sources,
                        const std::optional<std::string>& filter, std::string_view settings) {
    Json payload = payload_for(sources, settings);
    if (filter) payload["TestPlatformOptions"]["TestCaseFilter"] = *filter;
    return request(protocol, "TestExecution.RunAllWithDefaultHost", std::move(payload));
}

std::string run_request(std::span<const TestCase> tests, std::string_view settings) {
    Json payload = payload_for({}, settings);
    Json& cases = payload["TestCases"] = Json::array();
    for (const TestCase& test : tests) cases.push_back(Json::parse(test.json));
    return request(tests.empty() ? 0 : tests.front().protocol, "TestExecution.RunSelectedWithDefaultHost",
                   std::move(payload));
}

std::string terminate_request() { return request(0, "TestSession.Terminate", nullptr); }

}  // namespace testtape::vstest
