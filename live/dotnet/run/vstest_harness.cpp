#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "engine/support/slices.hpp"
#include "live/dotnet/run/crash_watch.hpp"
#include "live/dotnet/run/extensions.hpp"
#include "live/dotnet/run/hosting.hpp"
#include "live/dotnet/run/test_command.hpp"
#include "live/os/file_writing.hpp"
#include "recorder/dotnet/assembly.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view collector_list = "DataCollectionRunSettings.DataCollectors";
constexpr std::string_view extension_paths = "RunConfiguration.TestAdaptersPaths";

std::string framework_in(std::string_view executor) {
    const std::string upper = upper_cased(executor);
    for (const char* framework : {"nunit", "xunit", "mstest"}) {
        if (contains(upper, upper_cased(framework))) return framework;
    }
    return std::string(executor);
}

class VstestHarness final : public Hosting {
public:
    VstestHarness(Setup given, const Sdk& sdk) : Hosting(std::move(given), sdk) {
        const Packages packages = packages_of(assembly());
        starts_own_process_ = leaves_its_host(assembly());
        is_self_sufficient_ = fs::exists(assembly().parent_path() / "testhost.dll") &&
                              fs::exists(beside(".runtimeconfig.json")) && !packages.empty() &&
                              std::ranges::none_of(launch().extension_folders, has_adapters);
    }

    [[nodiscard]] Listing discover(const std::vector<Field>& more, TimeLimit limit,
                                   bool brief) const override {
        const auto settings = settings_for({}, more);
        auto client = client_for(*settings);
        std::vector<vstest::TestCase> tests;
        bool has_nunit = false;
        client->on_message = [&](vstest::Message& message) {
            for (vstest::TestCase& test : std::exchange(message.tests, {})) {
                test.executor = framework_in(test.executor);
                if (!brief || test.executor != "nunit" || !std::exchange(has_nunit, true))
                    tests.push_back(std::move(test));
            }
        };
        const vstest::Reply reply = client->discover({&assembly(), 1}, settings->xml(), limit);
        // These list and run in one process under `dotnet test` too. NUnit would call each source twice.
        const auto lists_in_its_run = [](const vstest::TestCase& test) {
            return test.executor == "xunit" || test.executor == "mstest";
        };
        if (setup().keeps_lister && !starts_own_process_ && !needs_runner(*settings) &&
            std::ranges::all_of(tests, lists_in_its_run)) {
            client->on_message = {};
            swap_lister(std::move(client));
        }
        return {{reply}, std::move(tests)};
    }

    [[nodiscard]] run::Ended run(const Request& request, const Listener& listener,
                                 const std::stop_token& stop) const override {
        const Duty duty = duty_of(request);
        return conclude(ask(duty, *settings_for(duty, request.settings), request.tests, listener, stop),
                        listener);
    }

    [[nodiscard]] run::Ended run_whole(const Listener& listener, const std::stop_token& stop) const override {
        const auto settings = settings_for(whole_duty);
        if (!launch().whole_only.empty()) return conclude(ask_msbuild(listener, stop), listener);
        for (const char* path :
             {"RunConfiguration.DesignMode", "RunConfiguration.CollectSourceInformation"}) {
            if (!settings->get(path)) settings->set(path, "false");
        }
        bool has_results = false;
        const auto take = [&](const Test& test, std::optional<Result> result) {
            has_results |= result.has_value();
            listener.test(test, std::move(result));
        };
        vstest::Answer answer = ask(whole_duty, *settings, {}, {take, listener.said}, stop);
        if (!has_results && answer.end == vstest::Answer::End::completed &&
            equal_ignoring_case(settings->get("RunConfiguration.TreatNoTestsAsError").value_or(""), "true"))
            answer.notices.push_back(
                {Severity::error, "no test ran, and the settings have TreatNoTestsAsError"});
        return conclude(answer, listener);
    }

    [[nodiscard]] bool selects_methods() const override { return false; }

    [[nodiscard]] std::string one_leg_only() const override {
        if (starts_own_process_)
            return "without Microsoft.Testing.Platform, xUnit v3 starts a new process for each request";
        return needs_runner(*settings_for({}))
                   ? "its host needs VSTest's runner, which starts a new process for each request"
                   : "";
    }

    [[nodiscard]] bool is_prompt() const override { return !starts_own_process_; }

    [[nodiscard]] bool measures_coverage() const override {
        const auto settings = settings_for(whole_duty);
        return std::ranges::any_of(std::array{"friendlyName", "uri"}, [&](const char* attribute) {
            return std::ranges::any_of(
                settings->enabled_in(collector_list, attribute),
                [](const std::string& name) { return contains(upper_cased(name), "COVERAGE"); });
        });
    }

private:
    [[nodiscard]] const fs::path& assembly() const { return setup().assembly; }
    [[nodiscard]] fs::path beside(const char* extension) const {
        return fs::path(assembly()).replace_extension(extension);
    }

    /// Only a runner starts collectors and loggers, and finds hosts and adapters that lie elsewhere.
    [[nodiscard]] bool needs_runner(const vstest::RunSettings& settings) const {
        const auto writes_files = [](const std::string& logger) {
            return !equal_ignoring_case(logger, "console");
        };
        return !is_self_sufficient_ || !launch().diag.empty() ||
               !settings.enabled_in(collector_list, "friendlyName").empty() ||
               !settings.enabled_in("InProcDataCollectionRunSettings.InProcDataCollectors", "friendlyName")
                    .empty() ||
               std::ranges::any_of(settings.enabled_in("LoggerRunSettings.Loggers", "friendlyName"),
                                   writes_files) ||
               settings.get(extension_paths) || settings.get("RunConfiguration.DotNetHostPath");
    }

    /// A runner takes as long to start as a host does, so the host is spoken to directly where that can be
    /// done.
    [[nodiscard]] std::unique_ptr<vstest::Client> client_for(vstest::RunSettings& settings) const {
        const fs::path folder = assembly().parent_path();
        if (!needs_runner(settings)) {
            return std::make_unique<vstest::Client>(
                command({"exec", "--runtimeconfig", beside(".runtimeconfig.json").string(), "--depsfile",
                         beside(".deps.json").string(), (folder / "testhost.dll").string()},
                        folder),
                adapters_beside(assembly()));
        }
        std::string paths = settings.get(extension_paths).value_or("");
        for (const fs::path& extensions : launch().extension_folders) {
            if (fs::is_directory(extensions))
                paths += (paths.empty() ? "" : ";") + staged(extensions).string();
        }
        settings.apply({{std::string(extension_paths), paths}});
        CommandLine runner =
            command({launch().runner.empty() ? "vstest" : launch().runner.string()}, launch().user_folder);
        if (!launch().diag.empty()) runner.arguments.push_back("--diag:" + launch().diag.string());
        return std::make_unique<vstest::Client>(std::move(runner));
    }

    /// A file of the generation goes to the user's folder after the run.
    void pass_on(vstest::TestResult& made, bool with_case, const Listener& listener) const {
        for (Attachment& file : made.result.attachments)
            file.location = replaced(file.location, assembly().parent_path().generic_string(),
                                     launch().assembly.parent_path().generic_string());
        if (with_case) {
            Test of_case = made.of.test;
            of_case.name = made.case_name;
            listener.test(of_case, std::nullopt);
        }
        listener.test(made.of.test, std::move(made.result));
    }

    [[nodiscard]] vstest::Answer ask(Duty duty, vstest::RunSettings& settings,
                                     std::span<const vstest::TestCase> tests, const Listener& listener,
                                     const std::stop_token& stop) const {
        if (duty.reports) add_loggers(launch(), settings);
        add_blame(launch(), settings);
        const bool prompt = !duty.whole || setup().timed;
        if (prompt) settings.set("RunConfiguration.BatchSize", "1");
        constexpr std::string_view session_limit = "RunConfiguration.TestSessionTimeout";
        const TimeLimit limit(parse_integer(settings.get(session_limit).value_or("")).value_or(0));
        settings.remove(session_limit);

        CrashWatch watch(assembly().stem(), needs_runner(settings));
        KeptHost own;
        std::unique_ptr<vstest::Client>& host = (duty.kept != nullptr ? *duty.kept : own).client;
        if (!host && !needs_runner(settings)) host = swap_lister(nullptr);
        if (!host) host = client_for(settings);
        vstest::Client& client = *host;
        client.stop = stop;
        client.prompt = prompt;
        if (starts_own_process_) client.on_wait = [&](const Child& child) { watch.look(child); };
        Instant last_heard = now();
        client.on_message = [&](vstest::Message& message) {
            if (!message.results.empty() || !message.running.empty()) last_heard = now();
            if (starts_own_process_) watch.hear(message);
            for (vstest::TestResult& result : std::exchange(message.results, {}))
                pass_on(result, duty.whole, listener);
            for (const vstest::TestCase& test : message.running) listener.test(test.test, std::nullopt);
        };
        vstest::Answer answer =
            tests.empty()
                ? client.run_sources({&assembly(), 1}, duty.whole ? filter_of(launch(), {}) : std::nullopt,
                                     settings.xml(),
                                     limit > TimeLimit::zero() ? std::min(limit, no_limit) : no_limit)
                : client.run_tests(tests, settings.xml(), no_limit);
        if (starts_own_process_) watch.amend(answer);
        // The collector tells only loggers why it has ended a host.
        if (const auto most = hang_limit_of(launch());
            most && answer.end == vstest::Answer::End::aborted && now() - last_heard > *most * 0.9)
            answer.notices.insert(
                answer.notices.begin(),
                {Severity::error,
                 "--blame-hang-timeout ended the host, since no test had ended " + within(*most)});
        if (duty.reports) deliver(true, has_foreign_logger(launch()) ? client.finish() : "");
        if (answer.end == vstest::Answer::End::timed_out && !stop.stop_requested()) {
            answer.end = vstest::Answer::End::completed;
            answer.notices.push_back(
                {Severity::error, "the tests did not end " + within(limit) +
                                      ", which is the TestSessionTimeout of the settings"});
        }
        return answer;
    }

    [[nodiscard]] vstest::Answer ask_msbuild(const Listener& listener, const std::stop_token& stop) const {
        CommandLine line = command(launch().test_command, launch().user_folder);
        vstest::RunSettings settings(launch().settings_file);
        add_collectors(launch(), settings);
        add_blame(launch(), settings);
        settings.apply(launch().settings);
        const auto add = [&](const char* option, const std::string& value) {
            if (!value.empty()) line.arguments.insert(line.arguments.end(), {option, value});
        };
        // VSTest starts only one logger of a kind, so the user's TRX file is a copy of ours.
        const fs::path results = new_file(".trx");
        for (const std::string& logger : launch().loggers)
            add("--logger", is_named(logger, "trx") ? "" : logger);
        add("--logger", "trx;LogFileName=" + results.string());
        for (const fs::path& folder : launch().extension_folders)
            add("--test-adapter-path", fs::is_directory(folder) ? folder.string() : "");
        add("--results-directory", launch().results_folder.string());
        add("--filter", launch().filter.value_or(""));
        add("--diag", launch().diag.string());
        add("--settings", file_with(settings).string());
        std::string output;
        vstest::Answer answer = run_test_command(line, results, listener, stop, output);
        const bool has_trx = !launch().trx.empty() && fs::exists(results);
        if (has_trx) {
            fs::create_directories(launch().trx.parent_path());
            write_atomically(launch().trx, contents_of(results));
        }
        deliver(has_trx, has_foreign_logger(launch()) ? output : coverage_lines_in(output));
        return answer;
    }

    std::unique_ptr<vstest::Client> swap_lister(std::unique_ptr<vstest::Client> client) const {
        const std::lock_guard lock(mutex_);
        return std::exchange(lister_, std::move(client));
    }

    mutable std::mutex mutex_;
    mutable std::unique_ptr<vstest::Client> lister_;
    bool starts_own_process_ = false;
    bool is_self_sufficient_ = false;  ///< Its folder has a host, and all its adapters.
};

}  // namespace

std::unique_ptr<Harness> make_vstest_harness(Harness::Setup setup, const Sdk& sdk) {
    return std::make_unique<VstestHarness>(std::move(setup), sdk);
}

}  // namespace testtape::dotnet
