#include "live/dotnet/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <set>
#include <utility>

#include "engine/support/text.hpp"
#include "engine/tape/spool.hpp"
#include "live/dotnet/dumps.hpp"
#include "live/dotnet/mtp/client.hpp"
#include "live/dotnet/projects.hpp"
#include "live/dotnet/staging.hpp"
#include "live/dotnet/vstest/client.hpp"
#include "live/excerpt.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/dotnet/declared.hpp"
#include "recorder/dotnet/marks/states.hpp"
#include "recorder/intake.hpp"
#include "recorder/vstest/run_settings.hpp"
#include "recorder/vstest/runsettings_reader.hpp"
#include "schemas/listing.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

/// The test cases that a platform has listed.
class Cases {
public:
    void add(Test test) {
        found_->append({{}, TestFound{std::move(test)}});
        empty_ = false;
    }

    [[nodiscard]] bool empty() const { return empty_; }

    void state(const Place& place, EventSink& sink, marks::States* states = nullptr) const {
        found_->replay([&](Event& event) {
            if (states != nullptr) states->complete(std::get<TestFound>(event.body).test);
            sink.append({place, std::move(event.body)});
        });
    }

private:
    std::unique_ptr<tape::Spool> found_ = std::make_unique<tape::Spool>();
    bool empty_ = true;
};

/// What either platform says of an assembly.
struct Listing {
    vstest::Answer answer;
    bool by_application = false;
    Cases of_nunit;
    Cases others;
    std::set<std::string> executors;  ///< Of the others.
};

bool ends_in(const fs::path& path, std::initializer_list<std::string_view> extensions) {
    return std::ranges::any_of(extensions, [&](std::string_view extension) {
        return equal_ignoring_case(path.extension().string(), extension);
    });
}

bool is_assembly(const fs::path& path) { return ends_in(path, {".dll"}); }

bool is_of_nunit(const vstest::TestCase& test) {
    constexpr std::string_view executor = "executor://NUnit3TestExecutor";
    return equal_ignoring_case(std::string_view(test.executor).substr(0, executor.size()), executor);
}

void say(const Listener& listener, const std::string& line) {
    if (listener) listener(line);
}

/// Takes out what would shorten the list or write a file of the user's.
void restrict_to_listing(vstest::RunSettings& settings) {
    for (const std::string_view path :
         {"RunConfiguration.TestCaseFilter", "NUnit.Where", "LoggerRunSettings", "DataCollectionRunSettings",
          "InProcDataCollectionRunSettings", "NUnit.InternalTraceLevel", "NUnit.TestOutputXml"}) {
        settings.remove(path);
    }
    // The adapter would make it.
    if (const fs::path folder = settings.get("NUnit.WorkDirectory").value_or(""); !fs::exists(folder)) {
        if (folder.is_absolute() || contains(folder.string(), "..")) settings.remove("NUnit.WorkDirectory");
    }
    settings.set("NUnit.DumpXmlTestDiscovery", "true");
}

/// Takes the tests out of the message.
void take_cases(vstest::Message& message, Listing& listing) {
    for (vstest::TestCase& found : std::exchange(message.tests, {})) {
        found.test.payload = {.type = std::string(vstest::test_case_payload),
                              .version = 1,
                              .fields = {{std::string(vstest::executor_field), found.executor}}};
        if (!is_of_nunit(found)) listing.executors.insert(found.executor);
        (is_of_nunit(found) ? listing.of_nunit : listing.others).add(std::move(found.test));
    }
}

/// An application has one framework.
Listing listing_of(const mtp::Reply& reply, bool nunit) {
    Listing listing{.answer = reply, .by_application = true};
    for (const mtp::Node& node : reply.nodes) {
        (nunit ? listing.of_nunit : listing.others)
            .add(mtp::test_of(node, nunit ? mtp::Naming::nunit : mtp::Naming::by_method));
    }
    return listing;
}

Fact on_testing_platform() {
    return {std::string(platform::group::run), std::string(platform::fact::platform), "mtp"};
}

/// Gives the place for its test cases.
Place begin_listing(const fs::path& assembly, bool by_application, EventSink& sink) {
    const std::string_view kind = by_application ? platform::kind::mtp_discovery : vstest::discovery_kind;
    const std::string_view provider = by_application ? platform::provider_id : vstest::provider_id;
    const SourceId source =
        sink.add_source({.name = assembly.generic_string() + " (discovery)", .kind = std::string(kind)});
    Place place{.session = sink.add_session({source, std::string(provider)})};
    place.run = sink.add_run({place.session});
    sink.append({place, Subject{std::string(vstest::assembly_role), assembly.string()}});
    if (by_application) {
        sink.append({place, on_testing_platform()});
        sink.append({place, Fact{std::string(platform::group::run), std::string(platform::fact::request),
                                 "discovery"}});
    }
    return place;
}

/// States what the model of selection needs besides the list. An assembly that mixes frameworks has no model.
void state_others(const fs::path& assembly, const Listing& listing, const Place& place, EventSink& sink) {
    const std::string framework = framework_of(assembly);
    const auto is_its = [&](const std::string& executor) {
        return contains(upper_cased(executor), upper_cased(framework));
    };
    if (!is_one_of(framework, {"xunit", "mstest", "tunit"}) ||
        !std::ranges::all_of(listing.executors, is_its))
        return listing.others.state(place, sink);
    const auto state = [&](std::string_view group, std::string_view name, const std::string& value) {
        sink.append({place, Fact{std::string(group), std::string(name), value}});
    };
    state(platform::group::run, platform::fact::framework, framework);
    if (is_application(assembly)) state(platform::group::run, application_fact, "true");
    for (const auto& [name, version] : versions_of(assembly)) state(platform::group::version, name, version);
    marks::States states(assembly);
    listing.others.state(place, sink, &states);
}

class Discovery {
public:
    Discovery(fs::path target, const DiscoverOptions& options, EventSink& sink)
        : target_(std::move(target)), options_(&options), sink_(&sink) {}

    void run() {
        sdk_.require_version_for(fs::absolute(target_).lexically_normal().parent_path());
        bool found = false;
        std::vector<std::string> complaints;
        for (const TestAssembly& assembly : assemblies()) {
            const std::string name = name_of(assembly.path);
            say(options_->progress, "discovering " + name);
            const fs::path copy = copy_of(assembly, name);
            const Listing reply = ask_platform(assembly, copy, name);
            bool has_tests = emit(assembly, copy, reply);
            if (options_->with_declared && state_declared(copy, assembly.path, *sink_) &&
                !std::exchange(has_tests, true))
                begin_listing(assembly.path, reply.by_application, *sink_);
            found = found || has_tests;
            const std::string complaint = reply.answer.complaint();
            if (!has_tests && !reply.answer.said(Severity::error).empty()) {
                throw Error(fmt::format("{}: its tests cannot be discovered: {}", name, complaint));
            }
            if (!complaint.empty()) complaints.push_back(fmt::format("{}: {}", name, complaint));
        }
        if (!found) {
            throw Error(complaints.empty() ? fmt::format("{}: it has no tests", target_.string())
                                           : "no test was found. " + excerpt(complaints));
        }
        for (const std::string& complaint : complaints) say(options_->warning, complaint);
    }

private:
    /// Short, where it lies below the current folder.
    static std::string name_of(const fs::path& assembly) {
        const fs::path relative = assembly.lexically_proximate(fs::current_path());
        return (*relative.begin() == ".." ? assembly : relative).string();
    }

    std::vector<TestAssembly> assemblies() {
        if (is_assembly(target_)) return {{.path = fs::absolute(target_).lexically_normal()}};
        return test_assemblies(target_, *options_, sdk_, scratch_);
    }

    [[nodiscard]] const fs::path& settings_file(const TestAssembly& assembly) const {
        return options_->settings_file.empty() ? assembly.settings : options_->settings_file;
    }

    /// One that the adapter may write beside.
    fs::path copy_of(const TestAssembly& assembly, const std::string& name) {
        const fs::path& original = assembly.built.empty() ? assembly.path : assembly.built;
        if (!fs::is_regular_file(original)) {
            throw Error(fmt::format("{}: it has not been built. Build it, or leave out --no-build", name));
        }
        if (!is_application(original)) {
            require_test_host(original, name);
            if (!settings_for(assembly)->get("RunConfiguration.TestAdaptersPaths"))
                require_adapter(original, name);
        }
        if (!assembly.built.empty()) return assembly.built;
        return stage(original, scratch_.make(fmt::format("copy-{}", ++copies_)));
    }

    std::unique_ptr<vstest::RunSettings> settings_for(const TestAssembly& assembly) {
        auto settings = std::make_unique<vstest::RunSettings>(settings_file(assembly));
        for (const auto& [path, value] : options_->settings) settings->set(path, value);
        restrict_to_listing(*settings);
        settings->set("RunConfiguration.ResultsDirectory", scratch_.make("results").string());
        // So that names with random values are those of the user's next run.
        if (const auto seed = saved_seed(assembly.path); seed && !settings->get("NUnit.RandomSeed")) {
            settings->set("NUnit.RandomSeed", *seed);
        }
        return settings;
    }

    Listing ask_vstest(const fs::path& copy, const vstest::RunSettings& settings) {
        Listing listing;
        // A runner of its own, since one keeps the adapters that it has met.
        vstest::Client client(sdk_.test_runner(fs::absolute(target_).parent_path()));
        client.on_message = [&](vstest::Message& message) { take_cases(message, listing); };
        listing.answer = client.discover({&copy, 1}, settings.xml(), options_->discovery_limit);
        return listing;
    }

    Listing ask_application(const fs::path& copy, vstest::RunSettings& settings) {
        const bool nunit = packages_of(copy).contains(vstest::adapter_package);
        // The application would warn of settings that it has no use for.
        settings.remove("RunConfiguration.TestAdaptersPaths");
        settings.remove("RunConfiguration.ResultsDirectory");
        if (!nunit) settings.remove("NUnit");
        CommandLine command = sdk_.command(
            {copy.string(), "--results-directory", scratch_.make("results").string()}, copy.parent_path());
        command.variables["TESTINGPLATFORM_DIAGNOSTIC_OUTPUT_DIRECTORY"] = scratch_.make("results").string();

        mtp::Client client{.application = std::move(command), .settings = settings.xml()};
        // Older releases of MSTest tell no other client the full names and the traits.
        if (framework_of(copy) == "mstest") client.name = mtp::visual_studio;
        return listing_of(client.discover(options_->discovery_limit), nunit);
    }

    Listing ask_platform(const TestAssembly& assembly, const fs::path& copy, const std::string& name) {
        const auto settings = settings_for(assembly);
        const bool by_application =
            (options_->testing_platform || !suits_vstest(copy)) && is_application(copy);
        Listing reply = by_application ? ask_application(copy, *settings) : ask_vstest(copy, *settings);
        for (vstest::Notice& notice : reply.answer.notices) {
            notice.text =
                replaced(notice.text, copy.parent_path().string(), assembly.path.parent_path().string());
        }
        if (reply.answer.end == vstest::Answer::End::timed_out) {
            throw Error(
                fmt::format("{}: discovery did not end {}. Look for a source of test cases that waits", name,
                            within(options_->discovery_limit)));
        }
        if (reply.answer.end == vstest::Answer::End::aborted) {
            throw Error(fmt::format("{}: discovery broke off: {}", name, reply.answer.complaint()));
        }
        return reply;
    }

    /// Whether there was a test.
    bool emit(const TestAssembly& assembly, const fs::path& copy, const Listing& reply) {
        std::optional<Dump> dump = Dump::of(copy, Dump::Kind::discovery);
        const bool has_tree = dump && dump->has_tests();
        if (has_tree) {
            if (reply.by_application) dump->add(on_testing_platform());
            dump->move_to(assembly.path.parent_path());
            dump->read_into(*sink_);
        }
        const bool has_cases = !reply.others.empty() || (!has_tree && !reply.of_nunit.empty());
        if (has_cases) {
            const Place place = begin_listing(assembly.path, reply.by_application, *sink_);
            state_others(copy, reply, place, *sink_);
            if (!has_tree) reply.of_nunit.state(place, *sink_);
        }
        if (options_->settings_file.empty() && !assembly.settings.empty() &&
            settings_read_.insert(assembly.settings).second) {
            Intake({vstest::runsettings_format()}, *sink_).read(assembly.settings.string());
        }
        return has_tree || has_cases;
    }

    fs::path target_;
    const DiscoverOptions* options_;
    EventSink* sink_;
    TemporaryFolder scratch_;
    Sdk sdk_{scratch_};
    int copies_ = 0;
    std::set<fs::path> settings_read_;
};

}  // namespace

bool is_target(const fs::path& path) {
    return is_assembly(path) || ends_in(path, {".csproj", ".fsproj", ".vbproj", ".sln", ".slnx", ".slnf"});
}

void discover(const fs::path& target, const DiscoverOptions& options, EventSink& sink) {
    std::error_code ignored;
    if (!fs::exists(target, ignored)) throw Error(fmt::format("{}: there is no such file", target.string()));
    if (!is_target(target) || !fs::is_regular_file(target, ignored)) {
        throw Error(
            fmt::format("{}: name a project (.csproj, .fsproj, .vbproj), a solution (.sln, .slnx) or a test "
                        "assembly (.dll)",
                        target.string()));
    }
    // A fault in the settings should not have to wait for the build.
    vstest::RunSettings settings(options.settings_file);
    for (const auto& [path, value] : options.settings) settings.set(path, value);

    Discovery(target, options, sink).run();
}

}  // namespace testtape::dotnet
