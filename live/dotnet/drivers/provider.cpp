#include "live/dotnet/drivers/provider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <set>
#include <thread>
#include <utility>

#include "engine/run/journal.hpp"
#include "engine/support/log.hpp"
#include "live/dotnet/doctor/suspicion.hpp"
#include "live/dotnet/drivers/opening.hpp"
#include "live/dotnet/impact/code.hpp"
#include "live/dotnet/run/fitting.hpp"
#include "live/dotnet/run/output_folder.hpp"
#include "live/dotnet/run/reports.hpp"
#include "live/dotnet/run/test_options.hpp"
#include "live/dotnet/staging.hpp"
#include "live/os/interrupt.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/vstest/run_settings.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

std::string name_of_assembly(const fs::path& path) {
    return path.lexically_proximate(fs::current_path()).string();
}

class DotnetProvider final : public RunProvider {
public:
    void declare(Flags& arguments) override {
        options_.declare(arguments, dotnet::TestOptions::Use::running);
    }
    void take_foreign(const std::vector<std::string>& words) override { options_.take_foreign(words); }
    void complete(const RunDefaults& defaults) override {
        options_.complete(defaults.settings, defaults.configuration);
    }
    [[nodiscard]] std::string first_flag() const override { return options_.first(); }
    [[nodiscard]] bool wants_output() const override { return options_.has_reports(); }

    void adjust(run::Options& options) const override {
        if (const auto most = parse_integer(options_.given().value("--max-parallel-test-modules")); most > 0)
            options.jobs = static_cast<std::size_t>(*most);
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
            if (dotnet::is_target(file) && extension != ".dll" && extension != ".slnf")
                found[extension.ends_with("proj")].insert(file.string());
        }
        return found.empty() ? std::vector<std::string>()
                             : std::vector(found.begin()->second.begin(), found.begin()->second.end());
    }

    std::vector<run::OpenSuite> open(std::span<const std::string> targets, const run::Order& order) override {
        build_ = options_.build();
        build_.in_usual_place = true;
        build_.keeps_server = keeps_server_;
        request_ = options_.request();
        // A fault in these should not have to wait for the build.
        check_filter(dotnet::filter_of({.settings_file = build_.settings_file, .settings = build_.settings},
                                       order.filter));
        sdk_.emplace(scratch_.emplace());
        calls_.clear();
        for (const std::string& target : targets) {
            dotnet::TestCall& call =
                calls_.emplace_back(dotnet::TestCall{fs::current_path(), {"dotnet", "test", target}});
            if (build_.no_build) call.words.emplace_back("--no-build");
            if (!build_.configuration.empty())
                call.words.push_back("--configuration=" + build_.configuration);
            if (!build_.framework.empty()) call.words.push_back("--framework=" + build_.framework);
            for (const doctor::Option& option : options_.given().options) {
                if (option.known().meaning.starts_with('-') || option.name == "--property")
                    call.words.insert(call.words.end(), option.words.begin(), option.words.end());
            }
        }
        if (order.will_run && !reports_) reports_.emplace(request_);
        try {
            return open_suites(targets, order);
        } catch (const Interrupted&) {
            throw;
        } catch (const Error& error) {
            if (contains(error.what(), "the build failed") || contains(error.what(), "be honoured")) throw;
            for (const dotnet::TestCall& call : calls_) {
                if (const std::string cause = dotnet::why_nothing_starts(call); !cause.empty())
                    throw Error(fmt::format("{}. In short, {}", error.what(), cause));
            }
            throw;
        }
    }

    void conclude(run::Journal& journal) override {
        for (const auto& staged : staged_) {
            if (reports_) reports_->add(staged->launch, staged->harness->delivered());
        }
        if (!journal.has_empty_suite()) return;
        for (const dotnet::TestCall& call : calls_) dotnet::examine_if_possible(call, "own", journal.sink());
    }

    void stay_warm() override { keeps_server_ = true; }
    [[nodiscard]] std::set<std::string> inputs() const override { return inputs_; }

    bool review(const Report& report, bool aside) override {
        return !reports_ || reports_->review(report, aside);
    }

    std::string take_appendix() override {
        const std::optional<dotnet::Reports> reports = std::exchange(reports_, std::nullopt);
        return reports ? reports->appendix() : "";
    }

    void tidy_up(const run::Order& order) override {
        for (const auto& staged : std::exchange(staged_, {})) {
            if (order.will_run) std::ranges::for_each(staged->generation->hand_back(), order.warning);
        }
        sdk_.reset();
        scratch_.reset();
    }

private:
    std::vector<run::OpenSuite> open_suites(std::span<const std::string> targets, const run::Order& order) {
        std::deque<std::future<std::vector<run::OpenSuite>>> pending;
        std::vector<run::OpenSuite> all;
        const auto collect = [&](std::size_t most_left) {
            for (; pending.size() > most_left; pending.pop_front())
                std::ranges::move(pending.front().get(), std::back_inserter(all));
        };
        for (dotnet::Launch& launch : launches_of(targets, order)) {
            collect(std::max(1U, std::thread::hardware_concurrency()) - 1);
            const auto staged = staged_.emplace_back(stage(std::move(launch), order));
            pending.push_back(std::async(std::launch::async, [this, staged, own = order]() mutable {
                own.whole |= !staged->launch.whole_only.empty();
                const auto code = dotnet::code_of(staged, *sdk_, own);
                verbose("opening {}", staged->path.string());
                std::vector<run::OpenSuite> suites = open_assembly(staged, own, build_.discovery_limit);
                verbose("opened {}", staged->path.string());
                for (run::OpenSuite& suite : suites) suite.code = code;
                return suites;
            }));
        }
        collect(0);
        if (all.empty()) throw Error(fmt::format("{}: no test was found", fmt::join(targets, ", ")));
        return all;
    }

    std::vector<dotnet::TestAssembly> assemblies_of(const fs::path& target, const run::Order& order) {
        if (equal_ignoring_case(target.extension().string(), ".dll"))
            return {{.path = fs::absolute(target).lexically_normal()}};
        build_.progress = order.progress;
        build_.state = order.state;
        build_.on_inputs = [this](const auto& inputs) { inputs_.insert(inputs.begin(), inputs.end()); };
        std::vector<dotnet::TestAssembly> assemblies =
            dotnet::test_assemblies(target, build_, *sdk_, *scratch_);
        std::erase_if(assemblies, dotnet::is_passed_over);
        return assemblies;
    }

    std::vector<dotnet::Launch> launches_of(std::span<const std::string> named, const run::Order& order) {
        std::vector<std::string> targets;
        for (const std::string& name : named)
            std::ranges::copy(fs::is_directory(name) ? targets_in(name) : std::vector{name},
                              std::back_inserter(targets));
        std::map<fs::path, dotnet::TestAssembly> by_path;
        for (const std::string& target : targets) {
            for (dotnet::TestAssembly& assembly : assemblies_of(target, order)) {
                const bool has_project = !assembly.project.text("MSBuildProjectFullPath").empty();
                if (has_project || !by_path.contains(assembly.path)) by_path[assembly.path] = assembly;
            }
        }
        std::vector<dotnet::TestAssembly> assemblies;
        for (const auto& [path, assembly] : by_path) {
            if (!fs::is_regular_file(path)) {
                throw Error(fmt::format("{}: it has not been built. Build it, or leave out --no-build",
                                        name_of_assembly(path)));
            }
            assemblies.push_back(assembly);
        }
        std::vector<dotnet::Launch> launches = dotnet::fit(assemblies, request_, build_, order);
        for (dotnet::Launch& launch : launches) {
            // `dotnet test` takes one project or solution at a time, and runs named assemblies in turn.
            if (targets.size() > 1) launch.queue = "targets";
        }
        return launches;
    }

    [[nodiscard]] std::shared_ptr<const StagedAssembly> stage(dotnet::Launch launch,
                                                              const run::Order& order) {
        const fs::path original = launch.assembly;
        vstest::RunSettings stated(launch.settings_file);
        stated.apply(launch.settings);
        if (!launch.testing_platform) dotnet::require_test_host(original, name_of_assembly(original));
        if (!launch.testing_platform && !stated.get("RunConfiguration.TestAdaptersPaths") &&
            std::ranges::none_of(launch.extension_folders, dotnet::has_adapters))
            dotnet::require_adapter(original, name_of_assembly(original));
        // MSBuild knows only the build's own folder.
        const bool in_place = order.in_place || (!launch.whole_only.empty() && !launch.testing_platform);
        auto generation = std::make_unique<generations::Generation>(dotnet::plan_for(original), in_place);
        const fs::path path = generation->folder() / original.filename();
        const std::string framework = dotnet::framework_of(path);
        if (framework == "nunit" && !stated.get("NUnit.RandomSeed"))
            launch.settings.push_back({"NUnit.RandomSeed", seed_of(*generation)});
        const fs::path scratch = scratch_->make(std::to_string(staged_.size() + 1));
        if (order.traces) launch.variables[dotnet::logs_variable] = (scratch / "logs").string();
        // Each host that waits takes memory.
        const bool keeps_lister = order.will_run && !order.in_legs && !order.traces && staged_.size() < 4;
        auto harness = dotnet::make_harness(
            {launch, path, generation->hash(), scratch, order.state, order.timed, keeps_lister}, *sdk_);
        return std::make_shared<StagedAssembly>(std::move(generation), std::move(launch), path, scratch,
                                                framework, std::move(harness));
    }

    dotnet::TestOptions options_;
    dotnet::DiscoverOptions build_;
    doctor::Request request_;
    std::optional<dotnet::Reports> reports_;
    std::vector<dotnet::TestCall> calls_;  ///< As `dotnet test` would be given the targets.
    std::set<std::string> inputs_;
    bool keeps_server_ = false;
    std::optional<TemporaryFolder> scratch_;
    std::optional<dotnet::Sdk> sdk_;
    std::vector<std::shared_ptr<const StagedAssembly>> staged_;
};

}  // namespace

std::unique_ptr<RunProvider> make_dotnet_provider() { return std::make_unique<DotnetProvider>(); }

}  // namespace testtape
