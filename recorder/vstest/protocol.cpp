#include "recorder/vstest/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "recorder/input/frames.hpp"
#include "recorder/input/json.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::vstest {
namespace {

using Json = nlohmann::json;

constexpr std::size_t longest_length = 5;
constexpr unsigned bits_in_group = 7;
constexpr unsigned more_follows = 0x80;

std::string text_of(const Json& value) { return value.is_null() ? "" : value.get<std::string>(); }

const Json::array_t& items_of(const Json& value) {
    static const Json::array_t none;
    return value.is_null() ? none : value.get_ref<const Json::array_t&>();
}

bool is(const Json& value, std::string_view text) {
    return value.is_string() && value.get_ref<const std::string&>() == text;
}

const Json& property(const Json& object, std::string_view id) {
    for (const Json& entry : items_of(member(object, "Properties"))) {
        if (is(member(member(entry, "Key"), "Id"), id)) return member(entry, "Value");
    }
    return member(Json(), id);
}

/// Protocols 0, 1 and 3 keep even the built-in fields among the properties.
const Json& field(const Json& object, std::string_view type, std::string_view name) {
    const auto found = object.find(name);
    return found != object.end() ? *found : property(object, fmt::format("{}.{}", type, name));
}

/// An enum travels as its number or as its name.
std::size_t index_in(std::span<const std::string_view> names, const Json& value) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (value == i || is(value, names[i])) return i;
    }
    return 0;
}

std::string text_if_any(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

TestCase case_of(const Json& json) {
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
    return {.test = std::move(test), .source = text("Source"), .executor = text("ExecutorUri")};
}

/// With a protocol, each case keeps its JSON.
std::vector<TestCase> cases_of(const Json& tests, std::optional<int> protocol = std::nullopt) {
    std::vector<TestCase> cases;
    for (const Json& json : items_of(tests)) {
        TestCase& added = cases.emplace_back(case_of(json));
        if (!protocol) continue;
        added.json = json.dump();
        added.protocol = *protocol;
    }
    return cases;
}

TestResult result_of(const Json& json) {
    constexpr std::array<std::string_view, 5> words = {"None", "Passed", "Failed", "Skipped", "NotFound"};
    constexpr std::array outcomes = {Outcome::other, Outcome::passed, Outcome::failed, Outcome::skipped,
                                     Outcome::not_run};
    const auto own = [&](std::string_view name) -> const Json& { return field(json, "TestResult", name); };
    const std::size_t outcome = index_in(words, own("Outcome"));
    TestResult made{case_of(member(json, "TestCase")),
                    {.outcome = outcomes.at(outcome),
                     .status = std::string(words.at(outcome)),
                     .start = parse_zoned_instant(text_if_any(own("StartTime"))),
                     .end = parse_zoned_instant(text_if_any(own("EndTime"))),
                     .duration = parse_time_span(text_if_any(own("Duration"))),
                     .stack_trace = text_of(own("ErrorStackTrace"))}};
    Result& result = made.result;
    made.case_name = made.of.test.name;
    (result.outcome == Outcome::failed ? result.message : result.reason) = text_of(own("ErrorMessage"));
    if (std::string name = text_of(own("DisplayName")); !name.empty()) made.of.test.name = std::move(name);
    for (const Json& written : items_of(member(json, "Messages"))) {
        result.output += text_of(member(written, "Text"));
    }
    for (const Json& set : items_of(member(json, "Attachments"))) {
        for (const Json& file : items_of(member(set, "Attachments"))) {
            result.attachments.push_back(
                {.name = text_of(member(file, "Description")), .location = text_of(member(file, "Uri"))});
        }
    }
    return made;
}

void take_progress(Message& message, const Json& change) {
    for (const Json& json : items_of(member(change, "NewTestResults"))) {
        message.results.push_back(result_of(json));
    }
    message.running = cases_of(member(change, "ActiveTests"));
}

void take_total(Message& message, std::string_view name, const Json& value) {
    message.totals.push_back({std::string(name), value.is_null() ? 0 : value.get<std::int64_t>()});
}

void take_run_end(Message& message, const Json& payload) {
    const Json& end = member(payload, "TestRunCompleteArgs");
    message.kind = Message::Kind::run_end;
    message.aborted = member(end, "IsAborted") == true;
    message.cancelled = member(end, "IsCanceled") == true;
    take_progress(message, member(payload, "LastRunTests"));
    if (const Json& error = member(member(end, "Error"), "Message"); error.is_string()) {
        message.notices.push_back({Severity::error, text_of(error)});
    }
    if (const Json& statistics = member(end, "TestRunStatistics"); statistics.is_object()) {
        const Json& by_outcome = member(statistics, "Stats");
        take_total(message, platform::count::total, member(statistics, "ExecutedTests"));
        take_total(message, platform::count::passed, member(by_outcome, "Passed"));
        take_total(message, platform::count::failed, member(by_outcome, "Failed"));
        take_total(message, platform::count::skipped, member(by_outcome, "Skipped"));
    }
}

void take_paths(Message& message, const Json& paths) {
    for (const Json& path : items_of(paths)) message.paths.push_back(text_of(path));
}

void take_request(Message& message, Message::Kind kind, const Json& payload) {
    message.kind = kind;
    message.settings = text_of(member(payload, "RunSettings"));
    const Json& context = member(payload, "TestExecutionContext");
    message.filter = text_of(member(context.is_null() ? payload : context, "TestCaseFilter"));
    for (const Json& paths : member(payload, "AdapterSourceMap")) take_paths(message, paths);
    message.tests = cases_of(member(payload, "Tests"));
}

void take_notice(Message& message, const Json& level, const Json& text) {
    constexpr std::array<std::string_view, 3> levels = {"Informational", "Warning", "Error"};
    message.notices.push_back({static_cast<Severity>(index_in(levels, level)), text_of(text)});
}

Message message_of(const std::string& type, const Json& payload, std::optional<int> protocol) {
    using enum Message::Kind;
    if (type.empty()) throw Error("it has no type");
    Message message{.type = type};
    if (type == "TestSession.Connected") {
        message.kind = connected;
    } else if (type == "ProtocolVersion") {
        message.kind = version;
        message.protocol = payload.get<int>();
    } else if (type == "ProtocolError") {
        message.kind = refusal;
    } else if (type == "TestSession.Message") {
        take_notice(message, member(payload, "MessageLevel"), member(payload, "Message"));
    } else if (type == "DataCollection.SendMessage") {
        take_notice(message, member(payload, "Level"), member(payload, "Message"));
    } else if (type == "TestDiscovery.TestFound") {
        message.tests = cases_of(payload, protocol);
    } else if (type == "TestDiscovery.Completed") {
        message.kind = discovery_end;
        message.aborted = member(payload, "IsAborted") == true || member(payload, "TotalTests") == -1;
        message.tests = cases_of(member(payload, "LastDiscoveredTests"), protocol);
    } else if (type == "TestExecution.StatsChange") {
        take_progress(message, payload);
    } else if (type == "TestExecution.Completed") {
        take_run_end(message, payload);
    } else if (type == "TestDiscovery.Initialize" || type == "TestExecution.Initialize") {
        message.kind = adapters;
        take_paths(message, payload);
    } else if (type == "TestDiscovery.Start") {
        take_request(message, discovery_request, payload);
    } else if (type == "TestExecution.StartWithSources") {
        take_request(message, sources_request, payload);
    } else if (type == "TestExecution.StartWithTests") {
        take_request(message, tests_request, payload);
    } else if (type == "TestExecution.Cancel" || type == "TestExecution.Abort" ||
               type == "TestDiscovery.Cancel") {
        message.kind = stop_request;
    }
    return message;
}

template <class Decode>
Message checked(const Decode& decode) {
    try {
        return decode();
    } catch (const Json::parse_error&) {
        throw Error("it is not JSON");
    } catch (const Json::exception&) {
        throw Error("it has a member of the wrong type");
    }
}

/// The platform reads a message faster if its members are in this order.
std::string request(int protocol, std::string_view type, const Json& payload) {
    return fmt::format(R"({{{}"MessageType":"{}","Payload":{}}})",
                       protocol > 1 ? fmt::format(R"("Version":{},)", protocol) : "", type,
                       payload.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json payload_for(Addressee to, std::span<const std::filesystem::path> sources, std::string_view settings) {
    Json payload;
    for (const auto& source : sources)
        (to == Addressee::host ? payload["AdapterSourceMap"]["_none_"] : payload["Sources"])
            .push_back(source.string());
    payload["RunSettings"] = settings;
    return payload;
}

constexpr std::string_view usual_period = "00:00:01.5000000";

Json context_of_host(Form form) {
    return {{"FrequencyOfRunStatsChangeEvent", form.prompt ? 1 : 1000},
            {"RunStatsChangeEventTimeout", form.prompt ? usual_period : "00:00:00.1000000"}};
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
    if (size > longest_message) {
        throw Error(
            fmt::format("it has {}, and the limit is {}", counted(size, "byte"), grouped(longest_message)));
    }
    if (bytes.ahead(size).size() < size) return std::nullopt;
    return bytes.take(size);
}

Message decode(std::string_view text) {
    return checked([&] {
        const Json json = parse_json(text);
        const std::string type = text_of(member(json, "MessageType"));
        return message_of(type, member(json, "Payload"), json.is_object() ? json.value("Version", 1) : 1);
    });
}

Message decode_logged(std::string_view text) {
    constexpr std::string_view arrow = ") -> ";
    std::string type;
    if (const auto end = text.starts_with('(') ? text.find(arrow) : std::string_view::npos;
        end != std::string_view::npos) {
        type = text.substr(1, end - 1);
        text.remove_prefix(end + arrow.size());
    } else if (text.starts_with('(') && text.ends_with(") ->")) {
        type = text.substr(1, text.find(')') - 1);
        text = "null";
    }
    return checked([&] {
        const Json json = parse_json(text);
        if (!json.contains("MessageType")) return message_of(type, json, std::nullopt);
        return message_of(text_of(member(json, "MessageType")), member(json, "Payload"), std::nullopt);
    });
}

std::string version_request() { return request(0, "ProtocolVersion", newest_protocol); }

std::string adapters_request(int protocol, Message::Kind last,
                             std::span<const std::filesystem::path> adapters) {
    Json paths = Json::array();
    for (const auto& adapter : adapters) paths.push_back(adapter.string());
    return request(protocol,
                   last == Message::Kind::run_end ? "TestExecution.Initialize" : "TestDiscovery.Initialize",
                   paths);
}

std::string discovery_request(Form form, std::span<const std::filesystem::path> sources,
                              std::string_view settings) {
    Json payload = payload_for(form.to, sources, settings);
    if (form.to == Addressee::host)
        payload.update(
            {{"FrequencyOfDiscoveredTestsEvent", 1000}, {"DiscoveredTestEventTimeout", usual_period}});
    return request(form.protocol, "TestDiscovery.Start", payload);
}

std::string run_request(Form form, std::span<const std::filesystem::path> sources,
                        const std::optional<std::string>& filter, std::string_view settings) {
    const bool to_host = form.to == Addressee::host;
    Json payload = payload_for(form.to, sources, settings);
    if (to_host) payload["TestExecutionContext"] = context_of_host(form);
    if (filter) payload[to_host ? "TestExecutionContext" : "TestPlatformOptions"]["TestCaseFilter"] = *filter;
    return request(form.protocol,
                   to_host ? "TestExecution.StartWithSources" : "TestExecution.RunAllWithDefaultHost",
                   payload);
}

std::string run_request(Form form, std::span<const TestCase> tests, std::string_view settings) {
    const bool to_host = form.to == Addressee::host;
    Json payload = payload_for(form.to, {}, settings);
    if (to_host) payload["TestExecutionContext"] = context_of_host(form);
    Json& cases = payload[to_host ? "Tests" : "TestCases"] = Json::array();
    for (const TestCase& test : tests) {
        if (test.json.empty())
            throw Error(fmt::format("no discovery has given the test {}", test.test.full_name));
        cases.push_back(Json::parse(test.json));
    }
    return request(tests.empty() ? 0 : tests.front().protocol,
                   to_host ? "TestExecution.StartWithTests" : "TestExecution.RunSelectedWithDefaultHost",
                   payload);
}

std::string terminate_request() { return request(0, "TestSession.Terminate", nullptr); }

}  // namespace testtape::vstest
