#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/support/slices.hpp"
#include "live/dotnet/mtp/client.hpp"
#include "live/dotnet/mtp/pipe_client.hpp"
#include "live/dotnet/run/hosting.hpp"
#include "live/dotnet/run/test_names.hpp"
#include "live/os/disk.hpp"
#include "live/os/file_writing.hpp"
#include "live/os/local_server.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "schemas/vstest.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

bool has_release(const Packages& packages, std::string_view name, std::int64_t major, std::int64_t minor) {
    const auto package = packages.find(name);
    if (package == packages.end()) return false;
    const std::string_view version = package->second;
    return std::pair(parse_integer(before(version, ".")).value_or(0),
                     parse_integer(before(after(version, "."), ".")).value_or(0)) >= std::pair(major, minor);
}

class ApplicationHarness final : public Hosting {
public:
    ApplicationHarness(Setup given, const Sdk& sdk)
        : Hosting(std::move(given), sdk),
          packages_(packages_of(setup().assembly)),
          naming_(framework() == "nunit" ? mtp::Naming::nunit : mtp::Naming::by_method) {}

    [[nodiscard]] Listing discover(const std::vector<Field>& settings, TimeLimit limit,
                                   bool brief) const override {
        mtp::Reply reply = client_for({}, settings).discover(limit);
        if (brief && framework() == "nunit" && !reply.nodes.empty()) reply.nodes.resize(1);
        Listing listing{{reply}, {}};
        for (const mtp::Node& node : reply.nodes)
            listing.tests.push_back({.test = mtp::test_of(node, naming_), .executor = framework()});
        return listing;
    }

    [[nodiscard]] run::Ended run(const Request& request, const Listener& listener,
                                 const std::stop_token& stop) const override {
        const fs::path socket = new_file("");
        // These watch the tests from a second process, for which server mode waits for ever.
        const ApplicationOptions options = options_for(duty_of(request));
        const bool is_watched =
            options.value_of("coverage") || options.value_of("coverlet") || options.value_of("report-trx");
        if (is_watched && can_use_pipe(socket, 8))
            return conclude(run_part_by_pipe(request, socket, listener, stop), listener);
        mtp::Client client = client_for(duty_of(request), request.settings);
        client.on_update = [&](const mtp::Node& node) { pass_on(node, listener); };
        client.stop = stop;
        for (const std::string& method : request.methods)
            client.application.arguments.insert(client.application.arguments.end(),
                                                {"--filter-method", method});
        std::vector<mtp::Node> nodes;
        nodes.reserve(request.tests.size());
        for (const vstest::TestCase& test : request.tests)
            nodes.push_back({.uid = test.test.id, .display_name = test.test.name});
        return conclude(nodes.empty() ? client.run_all(no_limit) : client.run(nodes, no_limit), listener);
    }

    [[nodiscard]] run::Ended run_whole(const Listener& listener, const std::stop_token& stop) const override {
        const fs::path socket = new_file("");
        const bool by_pipe = can_use_pipe(socket, 7);
        const TestNames names = by_pipe ? test_names(stop) : TestNames();
        const auto take = [&](mtp::Node node) {
            names.complete(node);
            Test of_case = mtp::test_of(node, naming_);
            of_case.name = names.case_name_of(node);
            if (node.state != mtp::state::discovered) listener.test(of_case, std::nullopt);
            if (node.state != mtp::state::in_progress) pass_on(node, listener);
        };
        if (by_pipe)
            return conclude(
                mtp::run_by_pipe(application(whole_duty, {}, launch().options), socket, take, stop),
                listener);
        mtp::Client client = client_for(whole_duty, {});
        client.on_update = take;
        client.stop = stop;
        return conclude(client.run_all(no_limit), listener);
    }

    [[nodiscard]] bool selects_methods() const override { return framework() == "xunit"; }
    [[nodiscard]] bool is_prompt() const override { return false; }

    [[nodiscard]] bool measures_coverage() const override {
        return launch().options.value_of("coverage") || launch().options.value_of("coverlet");
    }

private:
    /// From release 1.`minor` of the platform on.
    [[nodiscard]] bool can_use_pipe(const fs::path& socket, std::int64_t minor) const {
        return has_release(packages_, "Microsoft.Testing.Platform", 1, minor) &&
               LocalServer::can_listen_at(socket);
    }

    [[nodiscard]] vstest::Answer run_part_by_pipe(const Request& request, const fs::path& socket,
                                                  const Listener& listener,
                                                  const std::stop_token& stop) const {
        const Duty duty = duty_of(request);
        ApplicationOptions options = options_for(duty);
        options.set("ignore-exit-code", "8");  // All tests of a part may be skipped.
        if (!request.tests.empty()) options.drop({"filter", "treenode-filter"});
        CommandLine line = application(duty, request.settings, std::move(options));
        for (const std::string& method : request.methods)
            line.arguments.insert(line.arguments.end(), {"--filter-method", method});
        // A response file has room for all ids, and no way to write a quote.
        std::string ids;
        for (const vstest::TestCase& found : request.tests) {
            if (const std::string& id = found.test.id; id.find_first_of("\"\r\n") == npos) {
                ids += fmt::format("--filter-uid \"{}\"\n", id);
            } else {
                line.arguments.insert(line.arguments.end(), {"--filter-uid", id});
            }
        }
        if (!ids.empty()) {
            const fs::path file = new_file(".rsp");
            write_privately(file, ids);
            line.arguments.push_back("@" + file.string());
        }
        const TestNames names = test_names(stop);
        const auto take = [&](mtp::Node node) {
            names.complete(node);
            pass_on(node, listener);
        };
        return mtp::run_by_pipe(std::move(line), socket, take, stop);
    }

    [[nodiscard]] TestNames test_names(const std::stop_token& stop) const {
        if (naming_ == mtp::Naming::nunit && has_release(packages_, vstest::adapter_package, 5, 1)) return {};
        const fs::path file =
            setup().state / "names" / fmt::format("{:016x}.json", TextHash()(launch().assembly.string()));
        const std::string key =
            fmt::format("{} {:x}", setup().generation,
                        TextHash()(fmt::to_string(fmt::join(launch().options.words(), " "))));
        if (auto saved = TestNames::saved_in(file, key)) return std::move(*saved);
        mtp::Client client = client_for({}, {});
        client.stop = stop;
        // The run itself will tell of whatever goes wrong here.
        const mtp::Reply listing = client.discover(no_limit);
        TestNames names(listing.nodes);
        if (listing.end == vstest::Answer::End::completed) names.save(file, key);
        return names;
    }

    void pass_on(const mtp::Node& node, const Listener& listener) const {
        EventBody event = mtp::event_of(node, naming_);
        if (const auto* started = std::get_if<TestStarted>(&event))
            listener.test(started->test, std::nullopt);
        auto* finished = std::get_if<TestFinished>(&event);
        if (finished == nullptr || node.superseded) return;
        if (node.state == mtp::state::canceled) {
            // As `dotnet test` counts it.
            finished->result.outcome = Outcome::failed;
            finished->result.message = std::exchange(finished->result.reason, "");
        }
        listener.test(finished->test, std::move(finished->result));
    }

    /// The settings go by a file, since a variable or an argument cannot hold the filter for a large batch.
    void add_settings(Duty duty, const std::vector<Field>& more, ApplicationOptions& options) const {
        const auto settings = settings_for(duty, more);
        if (const auto folder = settings->get("RunConfiguration.ResultsDirectory");
            folder && !options.value_of("results-directory"))
            options.set("results-directory", *folder);
        if (framework() != "nunit" && framework() != "mstest") return;
        if (duty.whole && launch().settings_file.empty() && launch().settings.empty()) return;
        // An application warns of settings that it has no use for.
        for (const char* name :
             {"EnvironmentVariables", "BatchSize", "TestAdaptersPaths", "ResultsDirectory"})
            settings->remove(fmt::format("RunConfiguration.{}", name));
        const fs::path file = file_with(*settings);
        options.set("settings", file.string());
        if (duty.kept == nullptr) return;
        if (duty.kept->settings.empty()) duty.kept->settings = file;
        os::rename(file, duty.kept->settings);
    }

    [[nodiscard]] CommandLine application(Duty duty, const std::vector<Field>& settings,
                                          ApplicationOptions options) const {
        add_settings(duty, settings, options);
        if (options.value_of("report-trx") || options.value_of("report-xunit-trx")) deliver(true, "");
        if (const auto filter = filter_of(launch(), {});
            filter && duty.whole && (launch().filter || options.value_of("settings")))
            options.set("filter", *filter);
        CommandLine line = command(options.words(), staged(launch().working_folder));
        if (launch().executable.empty()) {
            line.arguments.insert(line.arguments.begin(), setup().assembly.string());
        } else {
            line.program = staged(launch().executable);
        }
        return line;
    }

    /// For a host that has a part of the tests, or lists them.
    [[nodiscard]] ApplicationOptions options_for(Duty duty) const {
        ApplicationOptions options = launch().options;
        // These watch over, or judge, a whole run, which server mode does not have.
        options.drop({"minimum-expected-tests", "maximum-failed-tests", "retry", "crashdump", "crash-report",
                      "hangdump", "timeout"});
        if (!duty.reports) options.drop({"report"});
        if (!duty.collects) options.drop({"coverage", "coverlet"});
        if (!duty.parallel && framework() == "xunit") options.set("parallel", "none");
        if (!duty.parallel && framework() == "tunit") options.set("maximum-parallel-tests", "1");
        return options;
    }

    [[nodiscard]] mtp::Client client_for(Duty duty, const std::vector<Field>& settings) const {
        ApplicationOptions options = options_for(duty);
        if (options.value_of("coverage"))
            throw Error(
                "--coverage cannot be honoured in the application's server mode, which this system or this "
                "release of Microsoft.Testing.Platform needs");
        options.drop({"report-trx"});  // It is then written from the tape.
        std::string tree_filter = options.take("treenode-filter").value_or("");
        return {.application = application(duty, settings, std::move(options)),
                .tree_filter = std::move(tree_filter),
                .kept = duty.kept != nullptr ? &duty.kept->application : nullptr};
    }

    Packages packages_;
    mtp::Naming naming_;
};

}  // namespace

std::unique_ptr<Harness> make_application_harness(Harness::Setup setup, const Sdk& sdk) {
    return std::make_unique<ApplicationHarness>(std::move(setup), sdk);
}

}  // namespace testtape::dotnet
