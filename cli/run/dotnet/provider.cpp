#include "cli/run/dotnet/provider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <set>
#include <thread>

#include "analyzers/nunit/changes.hpp"
#include "cli/run/dotnet/drivers.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/dotnet/projects.hpp"
#include "recorder/dotnet/run/generation_plan.hpp"
#include "recorder/dotnet/run/marks.hpp"
#include "recorder/vstest/run_settings.hpp"
#include "replay/platform/announcements.hpp"
#include "replay/platform/marks.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::cli {
namespace {

namespace fs = std::filesystem;

bool global_json_picks_mtp(fs::path folder) {
    std::error_code ignored;
    while (!fs::exists(folder / "global.json", ignored) && folder.has_relative_path())
        folder = folder.parent_path();
    return equal_ignoring_case(dotnet::text_in_json(folder / "global.json", "/test/runner"),
                               "Microsoft.Testing.Platform");
}

/// The list of an assembly's packages lacks adapters before 5.0.
bool has_nunit(const fs::path& assembly) {
    return fs::exists(assembly.parent_path() / "NUnit3.TestAdapter.dll");
}

void add_announced_version(const vstest::Answer& answer, dotnet::Dump& dump) {
    for (const vstest::Notice& notice : answer.notices) {
        for (const Fact& fact : platform::announcement_in(notice.text).facts) {
            if (fact.name == platform::version::adapter && contains(notice.text, "NUnit"))
                return dump.add(
                    {std::string(vstest::package_group), std::string(vstest::adapter_package), fact.value});
        }
    }
}

/// The platform joins the two.
std::optional<std::string> filter_with(const std::optional<std::string>& given,
                                       const vstest::RunSettings& settings) {
    const auto standing = settings.get("RunConfiguration.TestCaseFilter");
    const bool has_given = given && !trim(*given).empty();
    std::optional<std::string> filter = has_given ? given : standing;
    if (standing && has_given) filter = fmt::format("({})&({})", *standing, *given);
    try {
        if (filter) static_cast<void>(vstest::FilterString(*filter, {false, true}));
    } catch (const FilterTooLarge& error) {
        throw Error(error.refusal);
    } catch (const SyntaxError& error) {
        throw Error(fmt::format("the filter {} cannot be read: {}. Give it to testtape filter to see where",
                                *filter, error.what()));
    }
    return filter;
}

void add_marks(run::Suite& suite, const dotnet::AssemblyMarks& marks) {
    suite.remarks = marks.remarks();
    suite.sets_up_in_first_test =
        suite.framework == "mstest" && std::ranges::any_of(suite.remarks, [](const std::string& remark) {
            return contains(remark, "AssemblyInitialize") || contains(remark, "AssemblyCleanup");
        });
    for (run::Item& item : suite.items) {
        item.bonds = marks.bonds_of(item.test.class_name, item.test.method_name);
        if (!marks.is_explicit(item.test.class_name, item.test.method_name)) continue;
        item.test.state = RunState::on_request;
        item.lane = "explicit";
        item.withheld = "it is explicit, and is not asked for by itself";
    }
}

class DotnetProvider final : public RunProvider {
public:
    void declare(Arguments& arguments) override {
        arguments.flag("--no-build", build_.no_build, "Use the assemblies of your last build");
        arguments.option("-c,--configuration", build_.configuration, "The configuration, such as Release");
        arguments.option("--target-framework", build_.framework, "Only this one, such as net8.0");
        arguments.flag("--testing-platform", build_.testing_platform,
                       "Use Microsoft.Testing.Platform even if VSTest would do");
        arguments.option("--settings", settings_file_, "A runsettings file, in place of the project's own");
        arguments.repeated("--set", values_, "A setting, as in NUnit.DefaultTimeout=500; may be repeated");
    }

    void take_foreign(const std::vector<std::string>& words) override { has_foreign_ = !words.empty(); }

    void complete(const RunDefaults& defaults) override {
        if (settings_file_.empty()) settings_file_ = defaults.settings.value_or("");
        if (build_.configuration.empty()) build_.configuration = defaults.configuration.value_or("");
    }

    [[nodiscard]] bool takes(const std::string& target) const override {
        std::error_code ignored;
        if (fs::is_directory(target, ignored)) return !targets_in(target).empty();
        return dotnet::is_target(target) && fs::is_regular_file(target, ignored);
    }

    /// Its solutions, or else its projects.
    [[nodiscard]] std::vector<std::string> targets_in(const fs::path& folder) const override {
        std::map<bool, std::set<std::string>> found;
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
            const fs::path file = entry.path().lexically_normal();
            const std::string extension = file.extension().string();
            if (dotnet::is_target(file) && extension != ".dll")
                found[extension.ends_with("proj")].insert(file.string());
        }
        return found.empty() ? std::vector<std::string>()
                             : std::vector(found.begin()->second.begin(), found.begin()->second.end());
    }

    std::vector<run::OpenSuite> open(std::span<const std::string> targets, const run::Order& order) override {
        if (has_foreign_)
            throw Error("the arguments after -- are for a Python framework. Give a .NET setting with --set");
        static_cast<void>(filter_with(order.filter, *settings_of(settings_file_)));
        sdk_.emplace(scratch_.emplace());
        std::deque<std::future<std::vector<run::OpenSuite>>> pending;
        std::vector<run::OpenSuite> all;
        const auto collect = [&](std::size_t most_left) {
            for (; pending.size() > most_left; pending.pop_front())
                std::ranges::move(pending.front().get(), std::back_inserter(all));
        };
        std::size_t number = 0;
        for (const dotnet::TestAssembly& assembly : assemblies_of(targets, order)) {
            collect(std::max(1U, std::thread::hardware_concurrency()) - 1);
            order.progress("discovering " + assembly.path.filename().string());
            pending.push_back(std::async(
                std::launch::async, [this, assembly, &order, own = scratch_->make(std::to_string(++number))] {
                    return open_assembly(assembly, own, order);
                }));
        }
        collect(0);
        if (all.empty()) throw Error(fmt::format("{}: no test was found", fmt::join(targets, ", ")));
        return all;
    }

    void tidy_up(const run::Order& order) override {
        sdk_.reset();
        scratch_.reset();
        for (const std::string& line : generations::Store(order.state / "generations").retire())
            order.warning(line);
    }

private:
    [[nodiscard]] std::vector<Field> values() const {
        std::vector<Field> all;
        std::ranges::transform(values_, std::back_inserter(all), nunit::setting_named);
        return all;
    }

    [[nodiscard]] std::unique_ptr<vstest::RunSettings> settings_of(const fs::path& file) const {
        auto settings = std::make_unique<vstest::RunSettings>(file);
        settings->apply(values());
        return settings;
    }

    std::vector<dotnet::TestAssembly> assemblies_of(std::span<const std::string> targets,
                                                    const run::Order& order) {
        std::map<fs::path, dotnet::TestAssembly> by_path;
        build_.in_usual_place = true;
        for (const std::string& named : targets) {
            for (const fs::path target : fs::is_directory(named) ? targets_in(named) : std::vector{named}) {
                const fs::path absolute = fs::absolute(target).lexically_normal();
                if (equal_ignoring_case(target.extension().string(), ".dll")) {
                    by_path.try_emplace(absolute, dotnet::TestAssembly{.path = absolute});
                    continue;
                }
                order.progress((build_.no_build ? "reading " : "building ") + target.string());
                sdk_->require_version_for(absolute.parent_path());
                for (dotnet::TestAssembly& assembly :
                     dotnet::test_assemblies(target, build_, *sdk_, *scratch_))
                    by_path[assembly.path] = assembly;
            }
        }
        std::vector<dotnet::TestAssembly> all;
        all.reserve(by_path.size());
        for (auto& [path, assembly] : by_path) all.push_back(std::move(assembly));
        return all;
    }

    [[nodiscard]] std::shared_ptr<const StagedAssembly> stage(const dotnet::TestAssembly& assembly,
                                                              const fs::path& scratch,
                                                              const run::Order& order) const {
        const fs::path& original = assembly.path;
        const std::string name = original.lexically_proximate(fs::current_path()).string();
        if (!fs::is_regular_file(original))
            throw Error(fmt::format("{}: it has not been built. Build it, or leave out --no-build", name));
        const fs::path file = settings_file_.empty() ? assembly.settings : fs::absolute(settings_file_);
        const auto stated = settings_of(file);
        const bool by_application =
            dotnet::is_application(original) && (build_.testing_platform || !dotnet::suits_vstest(original) ||
                                                 global_json_picks_mtp(original.parent_path()));
        if (!by_application) dotnet::require_test_host(original, name);
        if (!by_application && !stated->get("RunConfiguration.TestAdaptersPaths"))
            dotnet::require_adapter(original, name);

        std::optional<generations::Lease> lease;
        if (!order.in_place)
            lease = generations::Store(order.state / "generations").acquire([&] {
                return dotnet::plan_for(original);
            });
        std::string generation = lease ? lease->hash() : generations::hash_of(dotnet::plan_for(original));

        std::vector<Field> settings = values();
        if (!stated->get("RunConfiguration.ResultsDirectory"))
            settings.push_back({"RunConfiguration.ResultsDirectory", (order.state / "results").string()});
        if (has_nunit(original)) {
            // All hosts must make the same random arguments, and none may write beside the assembly.
            if (!stated->get("NUnit.RandomSeed"))
                settings.push_back(
                    {"NUnit.RandomSeed", std::to_string(std::stoi(generation.substr(0, 7), nullptr, 16))});
            settings.insert(settings.end(),
                            {{"NUnit.DumpXmlTestResults", ""}, {"NUnit.DumpXmlTestDiscovery", ""}});
        }
        const fs::path path = lease ? lease->entry() : original;
        return std::make_shared<StagedAssembly>(
            std::move(lease), std::move(generation), path, file, settings, scratch, by_application,
            dotnet::Harness({path, original.parent_path(), file, settings, by_application}, *sdk_));
    }

    [[nodiscard]] std::vector<run::OpenSuite> open_assembly(const dotnet::TestAssembly& assembly,
                                                            const fs::path& scratch,
                                                            const run::Order& order) const {
        const auto staged = stage(assembly, scratch, order);
        const auto filter = filter_with(order.filter, *settings_of(staged->settings_file));
        const std::string name = assembly.path.filename().string();
        const auto start = std::chrono::steady_clock::now();
        dotnet::Harness::Listing listing;
        const bool nunit = has_nunit(staged->path);
        auto dump = dotnet::Dump::borrowed(staged->path, order.state, [&] {
            listing = staged->harness.discover(
                nunit ? std::vector<Field>{{"NUnit.DumpXmlTestDiscovery", "true"}, {"NUnit.Where", ""}}
                      : std::vector<Field>(),
                build_.discovery_limit, /*brief=*/true);
        });
        const auto start_up = std::chrono::duration_cast<Ticks>(std::chrono::steady_clock::now() - start);
        if (listing.end != vstest::Answer::End::completed) {
            throw Error(fmt::format("{}: discovery {}", name,
                                    listing.end == vstest::Answer::End::aborted
                                        ? "broke off: " + listing.complaint()
                                        : "did not end " + dotnet::within(build_.discovery_limit)));
        }
        std::vector<run::OpenSuite> suites;
        if (dump) add_announced_version(listing, *dump);
        if (auto opened = dump ? open_by_tree(staged, *dump, filter) : run::OpenSuite(); opened.driver)
            suites.push_back(std::move(opened));
        std::map<std::string, std::vector<vstest::TestCase>> by_framework;
        for (vstest::TestCase& test : listing.tests) by_framework[test.executor].push_back(std::move(test));
        if (by_framework.erase("nunit") > 0 && suites.empty())
            throw Error(
                fmt::format("{}: its NUnit adapter wrote no tree of tests. It takes one from 3.17 on, beside "
                            "the assembly",
                            name));
        for (auto& [framework, cases] : by_framework)
            suites.push_back(open_by_cases(staged, std::move(cases), filter));
        if (suites.empty() && !listing.said(Severity::error).empty())
            throw Error(fmt::format("{}: its tests cannot be discovered: {}", name, listing.complaint()));
        if (!listing.complaint().empty()) order.warning(fmt::format("{}: {}", name, listing.complaint()));

        const dotnet::AssemblyMarks marks(staged->path);
        for (auto& [suite, driver] : suites) {
            suite.path = assembly.path.string();
            suite.variant = platform::target_framework_in(suite.path);
            suite.platform = staged->testing_platform ? "mtp" : "vstest";
            suite.generation = staged->generation;
            suite.start_up = start_up;
            suite.prompt = staged->harness.is_prompt();
            suite.errors = listing.said(Severity::error);
            add_marks(suite, marks);
        }
        return suites;
    }

    dotnet::DiscoverOptions build_;
    std::string settings_file_;
    bool has_foreign_ = false;
    std::vector<std::string> values_;
    std::optional<TemporaryFolder> scratch_;
    std::optional<dotnet::Sdk> sdk_;
};

}  // namespace

std::unique_ptr<RunProvider> make_dotnet_provider() { return std::make_unique<DotnetProvider>(); }

}  // namespace testtape::cli
