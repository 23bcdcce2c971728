#include "recorder/vstest/log_exchange.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/contracts/catalog.hpp"
#include "engine/support/text.hpp"
#include "recorder/vstest/phrases.hpp"
#include "recorder/vstest/runsettings_reader.hpp"
#include "schemas/platform.hpp"

namespace testtape::vstest {
namespace {

namespace fact = platform::fact;

/// Empty for another adapter.
std::string_view framework_of(std::string_view adapter) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> openings = {{
        {"executor://nunit", "nunit"},
        {"executor://xunit", "xunit"},
        {"executor://mstestadapter", "mstest"},
        {"nunit3.testadapter.", "nunit"},
        {"nunit.visualstudio.testadapter.", "nunit"},
        {"xunit.runner.visualstudio.", "xunit"},
        {"mstest.testadapter.", "mstest"},
        {"microsoft.visualstudio.testplatform.mstest.testadapter.", "mstest"},
    }};
    for (const auto& [opening, framework] : openings) {
        if (equal_ignoring_case(adapter.substr(0, opening.size()), opening)) return framework;
    }
    return {};
}

std::string_view folder_of(std::string_view path) {
    return path.substr(0, path.size() - file_name(path).size());
}

std::string without_environment(std::string_view xml) {
    constexpr std::string_view opening = "<EnvironmentVariables>";
    std::string kept;
    for (auto start = xml.find(opening); start != npos; start = xml.find(opening)) {
        kept += xml.substr(0, start + opening.size());
        xml.remove_prefix(std::min(xml.find("</EnvironmentVariables>", start), xml.size()));
    }
    return kept.append(xml);
}

std::string_view request_word(Message::Kind kind) {
    if (kind == Message::Kind::discovery_request) return "discovery";
    return kind == Message::Kind::tests_request ? "tests" : "sources";
}

/// Hands the events of a message to an exchange, which knows their place.
class ToExchange final : public Catalog {
public:
    explicit ToExchange(Exchange& exchange) : exchange_(&exchange) {}
    void append(const Event& event) override { exchange_->state(event.body); }

private:
    Exchange* exchange_;
};

}  // namespace

Place LoggedSession::run_of(std::string_view assembly) {
    auto found = runs_.find(assembly);
    const bool is_new = found == runs_.end();
    if (is_new) found = runs_.emplace(assembly, Assembly{.run = out_->add_run({place_.session})}).first;
    const Place place{.session = place_.session, .run = found->second.run};
    if (is_new && !assembly.empty()) {
        out_->state(place, Subject{std::string(platform::assembly_role), std::string(assembly)});
    }
    return place;
}

void LoggedSession::state_framework(std::string_view assembly, std::string_view adapter) {
    const Place place = run_of(assembly);
    std::string_view& framework = runs_.find(assembly)->second.framework;
    if (!framework.empty()) return;
    framework = framework_of(adapter);
    if (!framework.empty()) out_->state_fact(place, fact::framework, framework);
}

void LoggedSession::state_settings(const Place& place, std::string_view xml, std::string_view filter) {
    if (!filter.empty()) {
        out_->state(place, Selection{std::string(platform::request_stage),
                                     std::string(platform::filter_string), std::string(filter)});
    }
    if (xml.empty()) return;
    if (state_runsettings(without_environment(xml), place, *out_)) {
        out_->state_fact(place, fact::settings, "effective");
    } else {
        state_damage(platform::damage::unreadable,
                     "the run settings here are not well-formed XML, or beyond a limit");
    }
}

void LoggedSession::state_target_framework(const Place& place, std::string_view name) {
    const std::string_view version = between(name, ",Version=v", ",").value_or("");
    std::string short_name(name);
    if (name.starts_with(".NETFramework,")) {
        short_name = "net" + replaced(version, ".", "");
    } else if (name.starts_with(".NETCoreApp,")) {
        const bool is_old = parse_integer(version.substr(0, version.find('.'))).value_or(0) < 5;
        short_name = fmt::format("{}{}", is_old ? "netcoreapp" : "net", version);
    }
    if (short_name.empty()) return;
    out_->state(place, Fact{std::string(platform::group::version),
                            std::string(platform::version::target_framework), std::move(short_name)});
}

void LoggedSession::state_damage(std::string_view code, std::string text) {
    out_->state(place_, Diagnostic{Severity::error, std::string(code), std::move(text)});
}

void LoggedSession::state_missing_results() {
    out_->state_fact(place_, fact::some_results, "true");
    state_damage(platform::damage::unreadable,
                 "the log holds no tests or results, as it was not written with tracelevel=Verbose");
}

bool Exchange::take(Message& message) {
    using enum Message::Kind;
    const bool is_known = message.is_request() || !message.tests.empty() || !message.results.empty() ||
                          !message.running.empty() || !message.notices.empty();
    switch (message.kind) {
        case adapters: adapters_ = std::move(message.paths); break;
        case discovery_request:
        case sources_request:
        case tests_request: take_request(message); break;
        case stop_request: state(Cancellation{message.type, "the host was told to stop"}); break;
        default:
            take_tests(message);
            for (const Notice& notice : message.notices) state_notice(notice.severity, notice.text);
            if (message.kind == run_end || message.kind == discovery_end) take_end(message);
    }
    return is_known;
}

void Exchange::state(EventBody body, const Stamp& stamp) {
    if (runs_.empty()) {
        waiting_.emplace_back(std::move(body), stamp);
    } else {
        session_->out().state(runs_.size() == 1 ? runs_.front() : session_->place(), std::move(body), stamp);
    }
}

void Exchange::state_fact(std::string_view name, std::string_view value) {
    state(Fact{std::string(platform::group::run), std::string(name), std::string(value)});
}

void Exchange::state_notice(Severity severity, std::string_view text) {
    ToExchange sink(*this);
    state_message(severity, text, {}, sink);
}

Place Exchange::cover(std::string_view assembly) {
    const Place place = session_->run_of(assembly);
    if (std::ranges::find(runs_, place) == runs_.end()) runs_.push_back(place);
    for (auto& [body, stamp] : std::exchange(waiting_, {})) state(std::move(body), stamp);
    return place;
}

void Exchange::abort(std::string_view reason) {
    aborted_ = true;
    state_fact(fact::aborted, reason);
    state_fact(fact::verdict, "aborted");
    end(reason);
}

void Exchange::miss_request() {
    if (requested_ || std::exchange(late_, true)) return;
    state(Diagnostic{Severity::error, std::string(platform::damage::unreadable),
                     "the log starts after the run did. If a .bak file lies beside it, give that too"});
    state_fact(fact::some_results, "true");
}

void Exchange::close() {
    for (auto& [body, stamp] : std::exchange(waiting_, {})) {
        session_->out().state(session_->place(), std::move(body), stamp);
    }
}

void Exchange::take_request(Message& message) {
    Stamper& out = session_->out();
    requested_ = true;
    TextMap<bool> seen;
    const auto begin = [&](const std::string& assembly) {
        if (!seen.emplace(assembly, true).second) return;
        const Place place = cover(assembly);
        out.state(place, Step{std::string(platform::run_step), Edge::begin, message.type, {}});
        out.state_fact(place, fact::request, request_word(message.kind));
        session_->state_settings(place, message.settings, message.filter);
        session_->state_target_framework(
            place, trim(between(message.settings, "<TargetFrameworkVersion>", "<").value_or("")));

        // A host is given the adapters of every assembly, and a folder may hold several.
        const auto is_beside = [&](const std::string& adapter) {
            return folder_of(adapter) == folder_of(assembly) && !framework_of(file_name(adapter)).empty();
        };
        if (std::ranges::count_if(adapters_, is_beside) == 1) {
            session_->state_framework(assembly, file_name(*std::ranges::find_if(adapters_, is_beside)));
        }
    };
    for (const std::string& assembly : message.paths) begin(assembly);
    for (TestCase& test : message.tests) {
        begin(test.source);
        const Place place = place_of(test);
        out.state(place, TestRequested{std::move(test.test)});
    }
}

void Exchange::take_tests(Message& message) {
    Stamper& out = session_->out();
    const bool has_tests = !message.tests.empty() || !message.running.empty() || !message.results.empty();
    if (has_tests) miss_request();
    if (!message.results.empty() && message.results.back().result.end) {
        out.written_near(*message.results.back().result.end);
    }
    for (TestCase& test : message.tests) {
        const Place place = place_of(test);
        out.state(place, TestFound{std::move(test.test)});
    }
    for (auto& [test, result, case_name] : message.results) {
        const Place place = place_of(test);
        out.state(place, TestFinished{std::move(test.test), std::move(result)});
    }
    for (TestCase& test : message.running) {
        const Place place = place_of(test);
        out.state(place, TestStarted{std::move(test.test)});
    }
}

void Exchange::take_end(Message& message) {
    miss_request();
    if (!message.totals.empty()) state(Totals{std::move(message.totals)});
    if (message.cancelled) state(Cancellation{message.type, "IsCanceled"});
    if (message.aborted) {
        abort(message.notices.empty() ? "IsAborted" : message.notices.front().text);
    } else {
        end(message.type);
    }
}

Place Exchange::place_of(const TestCase& test) {
    const Place place = cover(test.source);
    session_->state_framework(test.source, test.executor);
    return place;
}

void Exchange::end(std::string_view witness) {
    ended_ = true;
    state(Step{
        std::string(platform::run_step), Edge::end, std::string(witness.substr(0, witness.find('\n'))), {}});
}

}  // namespace testtape::vstest
