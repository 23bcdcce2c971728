#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/support/text.hpp"
#include "recorder/input/json.hpp"
#include "recorder/reqnroll/formats.hpp"
#include "schemas/reqnroll.hpp"

// One message a line. A step's line is found through three others:
//
//   testStepFinished.testStepId -> testCase.testSteps[].pickleStepId -> pickle.steps[].astNodeIds[0]
//                               -> location.line of that node in gherkinDocument

namespace testtape::reqnroll {
namespace {

using nlohmann::json;

/// A line above the messages or a fence around them, as in a report of a bug.
bool is_framing(std::string_view line, bool above) {
    return above ? !line.starts_with('{') && !line.starts_with('<') : line.starts_with("```");
}

/// A build leaves such files too, with features and no run.
bool is_messages(std::string_view head) {
    constexpr int title_lines = 3;
    head = trim(head);
    for (int passed = 0; passed < title_lines && is_framing(head, true); ++passed)
        head = trim(head.substr(std::min(head.find('\n'), head.size())));
    return head.starts_with(R"({"testRunStarted":)") ||
           (head.starts_with(R"({"meta":)") && contains(head.substr(0, head.find('\n')), "protocolVersion"));
}

Ticks ticks_in(const json& time) {
    constexpr double limit = 1e11;
    const std::chrono::duration<double> seconds(std::clamp(time.value("seconds", 0.0), 0.0, limit));
    const std::chrono::duration<double, std::nano> nanos(std::clamp(time.value("nanos", 0.0), 0.0, limit));
    return std::chrono::duration_cast<std::chrono::seconds>(seconds) +
           std::chrono::duration_cast<Ticks>(nanos);
}

class MessageReader {
public:
    MessageReader(SourceId source, EventSink& sink)
        : sink_(&sink), session_(sink.add_session({source, std::string(provider_id)})) {}

    void read(Cursor& text) {
        bool above = true;
        for (text.skip_blanks(); !text.at_end(); text.skip_blanks()) {
            line_ = text.line();
            const std::string_view message = text.take(text.find("\n"));
            if (is_framing(message, above)) continue;
            above = false;
            try {
                take(parse_json(message));
            } catch (const json::exception&) {
                state(Diagnostic{Severity::error, "unreadable", "this line is no whole message"});
            } catch (const TooDeep& error) {
                state(Diagnostic{Severity::error, "unreadable",
                                 fmt::format("this line is not read, as {}", error.what())});
            }
        }
    }

private:
    struct Pickle {
        std::string uri;
        std::string line;
    };

    struct Attempt {
        Pickle pickle;
        Ticks start{};
        std::string status = "PASSED";
        std::string step_line;
        std::string message;
    };

    void state(EventBody body, std::optional<Instant> time = {}) {
        sink_->append({{.session = session_, .line = line_, .time = time}, std::move(body)});
    }

    void take(const json& envelope) {
        for (const auto& [name, body] : envelope.items()) {
            if (name == "source") take_source(body);
            if (name == "gherkinDocument" && body.contains("feature")) take_nodes(body.at("feature"));
            if (name == "pickle") take_pickle(body);
            if (name == "testCase") take_case(body);
            if (name == "testCaseStarted")
                attempts_[body.at("id")] = {cases_[body.at("testCaseId")], ticks_in(body.at("timestamp"))};
            if (name == "testStepFinished") take_step(body);
            if (name == "testCaseFinished") finish(body);
        }
    }

    void take_source(const json& body) {
        state(Opaque{{std::string(payload::feature),
                      1,
                      {{std::string(field::uri), body.at("uri")}},
                      replaced(body.at("data").get<std::string>(), "\r\n", "\n")}});
    }

    void take_nodes(const json& feature) {
        for (std::vector<const json*> open = {&feature}; !open.empty();) {
            const json& node = *open.back();
            open.pop_back();
            if (node.contains("id") && node.contains("location"))
                lines_[node.at("id")] = std::to_string(node.at("location").at("line").get<std::int64_t>());
            for (const json& child : node) {
                if (child.is_structured()) open.push_back(&child);
            }
        }
    }

    /// A row's id comes after its scenario's.
    void take_pickle(const json& body) {
        Pickle pickle{body.at("uri")};
        for (const json& id : body.at("astNodeIds")) pickle.line = lines_[id];
        pickles_[body.at("id")] = std::move(pickle);
        for (const json& step : body.at("steps")) lines_[step.at("id")] = lines_[step.at("astNodeIds").at(0)];
    }

    void take_case(const json& body) {
        cases_[body.at("id")] = pickles_[body.at("pickleId")];
        for (const json& step : body.at("testSteps")) {
            if (step.contains("pickleStepId")) lines_[step.at("id")] = lines_[step.at("pickleStepId")];
        }
    }

    /// A failure outweighs a skip before it.
    void take_step(const json& body) {
        Attempt& attempt = attempts_[body.at("testCaseStartedId")];
        const json& result = body.at("testStepResult");
        const std::string status = result.at("status");
        const bool graver =
            attempt.status == "PASSED" || (attempt.status == "SKIPPED" && status != "SKIPPED");
        if (status == "PASSED" || !graver) return;
        attempt.status = status;
        attempt.step_line = lines_[body.at("testStepId")];
        attempt.message = result.value("message", "");
        if (attempt.message.empty() && result.contains("exception"))
            attempt.message = result.at("exception").value("message", "");
    }

    void finish(const json& body) {
        const auto node = attempts_.extract(body.at("testCaseStartedId").get<std::string>());
        if (!node || node.mapped().pickle.line.empty()) return;
        const Attempt& attempt = node.mapped();
        const Ticks end = ticks_in(body.at("timestamp"));
        const std::chrono::duration<double> taken = std::max(end - attempt.start, Ticks{});
        std::vector<Field> fields = {{std::string(field::uri), attempt.pickle.uri},
                                     {std::string(field::line), attempt.pickle.line},
                                     {std::string(field::status), attempt.status},
                                     {std::string(field::step_line), attempt.step_line},
                                     {std::string(field::seconds), fmt::format("{:.7f}", taken.count())}};
        state(Opaque{{std::string(payload::attempt), 1, std::move(fields), attempt.message}}, Instant(end));
    }

    EventSink* sink_;
    SessionId session_;
    std::uint32_t line_ = 0;
    TextMap<std::string> lines_;  ///< By the id of a node, or of a step that is made from one.
    TextMap<Pickle> pickles_;
    TextMap<Pickle> cases_;
    TextMap<Attempt> attempts_;
};

void read_messages(Cursor& text, SourceId source, EventSink& sink) { MessageReader(source, sink).read(text); }

}  // namespace

Format messages_format() { return {kind::messages, is_messages, read_messages}; }

}  // namespace testtape::reqnroll
