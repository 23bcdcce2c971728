#include "live/serve/testing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyzers/reports/json.hpp"
#include "analyzers/reports/json_values.hpp"
#include "analyzers/run/analyzer.hpp"
#include "analyzers/run/outputs.hpp"
#include "engine/secrets/secrets.hpp"
#include "live/history/store.hpp"
#include "live/os/interrupt.hpp"
#include "live/run/session.hpp"
#include "live/terminal.hpp"
#include "schemas/run.hpp"

namespace testtape {
namespace {

/// Reads the members of a request, and refuses those that it was not asked for: a misspelt filter must not
/// run every test.
class Parameters {
public:
    explicit Parameters(const Json& given) : given_(&given) {}

    std::optional<std::string> text(const char* name) {
        const Json* value = find(name, "a string", is_text);
        return value != nullptr ? std::optional(value->get<std::string>()) : std::nullopt;
    }

    std::vector<std::string> texts(const char* name) {
        const Json* value = find(name, "a list of one or more strings", [](const Json& list) {
            return list.is_array() && !list.empty() && std::ranges::all_of(list, is_text);
        });
        return value != nullptr ? value->get<std::vector<std::string>>() : std::vector<std::string>();
    }

    std::optional<std::size_t> number(const char* name, std::size_t least, std::size_t most) {
        const Json* value =
            find(name, fmt::format("a whole number from {} to {}", least, most), [&](const Json& n) {
                return n.is_number_unsigned() && n.get<std::size_t>() >= least &&
                       n.get<std::size_t>() <= most;
            });
        return value != nullptr ? std::optional(value->get<std::size_t>()) : std::nullopt;
    }

    bool flag(const char* name) {
        const Json* value = find(name, "true or false", [](const Json& given) { return given.is_boolean(); });
        return value != nullptr && value->get<bool>();
    }

    void refuse_others() const {
        for (const auto& member : given_->items()) {
            if (std::ranges::find(known_, member.key()) == known_.end())
                throw BadParameters(fmt::format("there is no parameter {}, only {}",
                                                shortened(member.key(), 100), fmt::join(known_, ", ")));
        }
    }

private:
    static bool is_text(const Json& value) {
        return value.is_string() && value.get_ref<const std::string&>().find('\0') == npos;
    }

    const Json* find(const char* name, std::string_view kind, const std::function<bool(const Json&)>& fits) {
        known_.emplace_back(name);
        const auto value = given_->find(name);
        if (value == given_->end() || value->is_null()) return nullptr;
        if (!fits(*value)) throw BadParameters(fmt::format("{} must be {}", name, kind));
        return &*value;
    }

    const Json* given_;
    std::vector<std::string> known_ = {"runId"};
};

/// Turns a cancellation into the signal that says that the client has gone. As Ctrl+C does, that ends a build
/// or a discovery as well as a run, and leaves a workflow its clean-up. The channel's handler outlives it.
class CancelAsInterrupt {
public:
    explicit CancelAsInterrupt(const std::stop_token& cancel) : callback_(cancel, interrupt_self) {}

private:
    InterruptGuard guard_;
    std::stop_callback<void (*)()> callback_;
};

std::string field_of(const Test& test, std::string_view name) {
    const auto found = std::ranges::find(test.payload.fields, name, &Field::name);
    return found == test.payload.fields.end() ? "" : found->value;
}

Json of_item(const run::Item& item) {
    const Test& test = item.test;
    return {{"id", test.id},
            {"name", test.full_name},
            {"label", test.name},
            {"fixture", or_null(item.fixture)},
            {"traits",
             array_of(test.properties,
                      [](const Field& trait) { return Json{{"name", trait.name}, {"value", trait.value}}; })},
            {"file", or_null(field_of(test, run::field::file))},
            {"line", or_null(parse_integer(field_of(test, run::field::line)))},
            {"skipReason", or_null(item.withheld.empty() ? test.skip_reason : item.withheld)},
            {"leftOut", or_null(item.left_out)}};
}

Json of_suite(const run::Suite& suite) {
    return {{"path", suite.path},
            {"variant", or_null(suite.variant)},
            {"framework", suite.framework},
            {"errors", suite.errors},
            {"tests", array_of(suite.items, of_item)}};
}

/// As the tape and the updates of a run will have the names.
void mask_secrets(Json& value, secrets::Text kind = secrets::Text::name) {
    if (value.is_string()) secrets::known().mask(value.get_ref<std::string&>(), kind);
    if (!value.is_structured()) return;
    for (const auto& member : value.items()) {
        const bool is_prose = member.key() == "errors" || member.key() == "skipReason";
        mask_secrets(member.value(), is_prose ? secrets::Text::printed : kind);
    }
}

/// Tells the client of a run's events as they happen.
class Updates {
public:
    explicit Updates(const Call& call) : call_(&call) {}

    void take(const Event& event) {
        const RunId run = event.place.run;
        if (const auto* subject = std::get_if<Subject>(&event.body)) suites_[run] = subject->name;
        if (const auto* found = std::get_if<TestFound>(&event.body)) {
            if (field_of(found->test, run::field::left_out).empty())
                send(run, "queued", of_test(found->test));
        } else if (const auto* started = std::get_if<TestStarted>(&event.body)) {
            send(run, "started", of_test(started->test));
        } else if (const auto* finished = std::get_if<TestFinished>(&event.body)) {
            send(run, "finished", of_result(*finished));
        } else if (const auto* log = std::get_if<Log>(&event.body)) {
            send(run, "log", {{"topic", log->topic}, {"text", log->text}});
        }
    }

private:
    static Json of_test(const Test& test) { return {{"id", or_null(test.id)}, {"name", test.full_name}}; }

    static Json of_result(const TestFinished& finished) {
        const Result& result = finished.result;
        Json update = of_test(finished.test);
        update.update({{"outcome", name_of(result.outcome)},
                       {"attempt", parse_integer(field_of(finished.test, run::field::attempt)).value_or(1)},
                       {"seconds", or_null(result.duration, to_seconds)},
                       {"message", or_null(result.message.empty() ? result.reason : result.message)},
                       {"stackTrace", or_null(result.stack_trace)},
                       {"output", or_null(result.output)}});
        return update;
    }

    void send(RunId run, std::string_view kind, const Json& members) {
        Json update = {{"runId", call_->run_id}, {"kind", kind}, {"suite", or_null(suites_[run])}};
        update.update(members);
        call_->notify("testing/update", std::move(update));
    }

    const Call* call_;
    std::map<RunId, std::string> suites_;
};

class TestingHandler {
public:
    TestingHandler(const RunProviders& providers, const Readers& readers, std::string state)
        : providers_(&providers), readers_(readers), state_(std::move(state)) {}

    [[nodiscard]] Json discover(const Call& call) const {
        const RunRequest request = request_in(call, nearest_config());
        const CancelAsInterrupt cancel(call.cancel);
        const Coordinator coordinator(*providers_, request);
        Json result = {{"suites", array_of(coordinator.suites(), of_suite)}};
        mask_secrets(result);
        return result;
    }

    [[nodiscard]] Json run(const Call& call) const {
        const Config config = nearest_config();
        const RunRequest request = request_in(call, config);
        const CancelAsInterrupt cancel(call.cancel);
        Updates updates(call);
        RunRecording recording(request.state, {}, Details::all,
                               [&](const Event& event) { updates.take(event); });
        const int signal = perform(*providers_, request, config, run::order_of(config.tasks()), recording);
        if (signal != 0) raise_again(signal);
        for (const auto& provider : *providers_) advise(provider->take_appendix());
        const Report report = recording.report();
        Json result = Json::parse(run::as_json(run::summarize(report), report, recording.path().string()));
        result["cancelled"] = signal != 0;
        return result;
    }

    [[nodiscard]] Json explain(const Call& call) const {
        Parameters parameters(call.parameters);
        std::vector<std::string> paths = parameters.texts("inputs");
        parameters.refuse_others();
        if (paths.empty()) throw BadParameters("inputs must be given");
        return Json::parse(as_json(readers_.report_on(std::move(paths))));
    }

private:
    /// It is read anew for each request, so that an edit counts at once.
    static Config nearest_config() {
        const auto file = find_config(std::filesystem::current_path());
        return file ? read_config(*file) : Config();
    }

    [[nodiscard]] RunRequest request_in(const Call& call, const Config& config) const {
        constexpr std::size_t week = 604'800;
        Parameters parameters(call.parameters);
        RunRequest request{.readers = readers_,
                           .targets = parameters.texts("targets"),
                           .choice = {.filter = parameters.text("filter"),
                                      .categories = parameters.texts("categories"),
                                      .names = parameters.texts("tests"),
                                      .failed = parameters.flag("failed")},
                           .state = state_folder(state_)};
        take_defaults(config, *providers_, request);
        run::Options& options = request.options;
        if (const auto jobs = parameters.number("jobs", 1, 1024)) {
            options.jobs = *jobs;
            if (!config.run.strategy) options.strategy = run::Strategy::smart;
        }
        options.retries = parameters.number("retries", 0, 100).value_or(options.retries);
        if (const auto seconds = parameters.number("timeout", 0, week))
            options.timeout = std::chrono::seconds(*seconds);
        if (parameters.flag("failFast")) options.continue_on_failure = false;
        parameters.refuse_others();
        for (const auto& provider : *providers_) provider->adjust(options);
        return request;
    }

    const RunProviders* providers_;
    Readers readers_;
    std::string state_;
};

}  // namespace

void add_testing_methods(Methods& methods, const RunProviders& providers, const Readers& readers,
                         const std::string& state) {
    const TestingHandler handler(providers, readers, state);
    methods["testing/discover"] = {Method::Lane::running,
                                   [handler](const Call& call) { return handler.discover(call); }};
    methods["testing/run"] = {Method::Lane::running,
                              [handler](const Call& call) { return handler.run(call); }};
    methods["testing/explain"] = {Method::Lane::reading,
                                  [handler](const Call& call) { return handler.explain(call); }};
}

}  // namespace testtape
