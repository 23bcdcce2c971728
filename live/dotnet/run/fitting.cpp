#include "live/dotnet/run/fitting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "analyzers/dotnet/doctor/translation.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/run/extensions.hpp"
#include "live/dotnet/run/harness.hpp"
#include "live/dotnet/run/test_options.hpp"
#include "recorder/dotnet/assembly.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;
using doctor::Home;
using doctor::Option;

/// Why an option cannot be honoured, by its name.
using Obstacles = std::map<std::string, std::string>;

unsigned dialect_of(const fs::path& assembly, const Packages& packages) {
    namespace dialect = doctor::dialect;
    const std::string framework = framework_of(assembly);
    if (const auto xunit = packages.find("xunit.v3.common"); xunit != packages.end())
        return parse_integer(before(xunit->second, ".")) >= 4 ? dialect::xunit4 : dialect::xunit3;
    if (framework == "nunit") return dialect::nunit;
    if (framework == "mstest") return dialect::mstest;
    return framework == "tunit" ? dialect::tunit : dialect::all;
}

bool asks_for_trx(const Option& option) {
    return (option.name == "--logger" && is_named(option.value(), "trx")) ||
           (option.name.starts_with("--report-") && contains(option.name, "-trx"));
}

/// These watch over a whole run, which an application in server mode does not have.
bool needs_whole_run(const Option& option) {
    return is_one_of(option.name, {"--hangdump", "--crashdump", "--timeout", "--retry-failed-tests",
                                   "--maximum-failed-tests", "--minimum-expected-tests"});
}

class Fitter {
public:
    Fitter(TestAssembly assembly, const doctor::Request& request, const DiscoverOptions& build)
        : assembly_(std::move(assembly)),
          request_(&request),
          build_(&build),
          packages_(packages_of(assembly_.path)),
          is_application_(runs_as_application(assembly_, build)) {}

    Launch fit() {
        doctor::Request own;
        for (const Option& option : request_->options) {
            if (option.name == "--coverage") {
                add_coverage(own);
            } else if (is_for_platform(option)) {
                own.options.push_back(option);
            } else if (option.name.starts_with("--no-launch-profile")) {
                set_property(option);
            }
        }
        const doctor::Translation translated =
            doctor::translate(own, is_application_ ? doctor::Mode::direct : doctor::Mode::vstest,
                              dialect_of(assembly_.path, packages_));
        std::ranges::for_each(translated.dropped, [&](const Option& option) { lacks(option); });
        for (const Option& option : translated.request.options)
            is_application_ ? pass_on(option) : take(option);

        has_filter = translated.request.find("--filter") != nullptr;
        Launch launch = launch_of(assembly_, *build_, words_);
        if (launch.whole_only.empty()) launch.whole_only = whole_only_;
        if (std::ranges::any_of(own.options, asks_for_trx)) launch.trx = trx_file_of(launch, own);
        add_variables(launch);
        check_extensions("--logger", launch.loggers, launch);
        check_extensions("--collect", launch.collectors, launch);
        if (std::string path = unread_setting(); !path.empty())
            obstacles.emplace(std::move(path),
                              "its framework reads no run settings on Microsoft.Testing.Platform");
        return launch;
    }

    Obstacles obstacles;
    bool widens = false;      ///< One of them is a filter.
    bool has_filter = false;  ///< In the place that --filter would take.

private:
    [[nodiscard]] bool has(std::string_view package) const { return packages_.contains(package); }

    /// An application keeps the meaning that `dotnet test --coverage` has for it.
    void add_coverage(doctor::Request& own) {
        const Option microsoft = Option::of("--coverage");
        if (is_application_) {
            own.options.push_back(!has(microsoft.known().package) && has("coverlet.MTP")
                                      ? Option::of("--coverlet")
                                      : microsoft);
        } else if (can_find(coverlet_name, launch_of(assembly_, *build_, {}))) {
            own.options.push_back(Option::of("--collect", {std::string(coverlet_name)}));
        } else if (!assembly_.project.text("TraceDataCollectorDirectoryPath").empty()) {
            own.options.push_back(Option::of("--collect", {"Code Coverage;Format=cobertura"}));
        } else {
            obstacles.emplace("--coverage",
                              "it needs the package coverlet.collector, and to be named by its project");
        }
    }

    void lacks(const Option& option) {
        widens |= option.is_filter();
        const bool is_known = option.known().home != Home::unknown;
        obstacles.emplace(
            is_one_of(option.name, {"--logger", "--collect"})
                ? option.name + " " + std::string(before(option.value(), ";"))
                : name_as_typed(option),
            is_application_ ? "it runs on Microsoft.Testing.Platform, where nothing does the same"
            : is_known      ? "it runs on VSTest, where nothing does the same"
                            : "neither testtape run nor VSTest has such an option. See testtape run --help");
    }

    /// To an application, which refuses by itself an option that we do not know.
    void pass_on(const Option& option) {
        if (const std::string_view package = option.known().package; !package.empty() && !has(package)) {
            // We can write that file ourselves.
            if (!asks_for_trx(option))
                obstacles.emplace(option.name, fmt::format("it needs the package {}", package));
            return;
        }
        if (needs_whole_run(option)) whole_only_ = option.name;
        words_.insert(words_.end(), option.words.begin(), option.words.end());
    }

    void take(const Option& option) { option.known().meaning.empty() ? lacks(option) : set_property(option); }

    /// As `dotnet test` does. What the project's packages add to the folders of adapters stays.
    void set_property(const Option& option) {
        const std::string_view name = before(option.known().meaning, " ");
        const bool adds = name == "VSTestTestAdapterPath" ||
                          (is_one_of(name, {"VSTestLogger", "VSTestCollect"}) && !lists_.insert(name).second);
        Description& project = assembly_.project;
        project.set(name, (adds ? project.text(name) + "\n" : "") +
                              (option.values.empty() ? "true" : option.value()));
        if (const std::string_view implied = after(option.known().meaning, " "); !implied.empty())
            project.set(implied, "true");
    }

    void add_variables(Launch& launch) const {
        for (const Option& option : request_->options) {
            if (option.name != "--environment") continue;
            const std::string name(before(option.value(), "="));
            launch.variables[name] = after(option.value(), "=");
            launch.settings.push_back({"RunConfiguration.EnvironmentVariables." + name, ""});
        }
    }

    /// VSTest would stop at a logger that it lacks, and pass over such a collector.
    void check_extensions(const std::string& option, std::vector<std::string>& extensions,
                          const Launch& launch) {
        if (request_->find(option) == nullptr ||
            vstest::RunSettings(launch.settings_file).get("RunConfiguration.TestAdaptersPaths"))
            return;
        std::erase_if(extensions, [&](const std::string& extension) {
            if (is_named(extension, "console") || can_find(extension, launch)) return false;
            const std::string_view package = doctor::package_of_extension(before(extension, ";"));
            obstacles.emplace(fmt::format("{} {}", option, before(extension, ";")),
                              package.empty() ? "no package of its project brings it"
                                              : fmt::format("it needs the package {}", package));
            return true;
        });
    }

    [[nodiscard]] std::string unread_setting() const {
        if (!is_application_ || is_one_of(framework_of(assembly_.path), {"nunit", "mstest"})) return "";
        const auto unread = std::ranges::find_if(build_->settings, [](const Field& setting) {
            return !setting.name.starts_with("RunConfiguration.");
        });
        return unread == build_->settings.end() ? "" : unread->name;
    }

    TestAssembly assembly_;
    const doctor::Request* request_;
    const DiscoverOptions* build_;
    Packages packages_;
    bool is_application_;
    std::vector<std::string> words_;
    std::set<std::string_view> lists_;  ///< The properties that the command line has begun to list.
    std::string whole_only_;
};

/// No host of a spread run has all the results. The TRX file is then written from the tape.
void refuse_reports(const doctor::Request& request) {
    for (const Option& option : request.options) {
        const bool is_report =
            option.name == "--logger" ? is_for_platform(option) : option.name.starts_with("--report-");
        if (!is_report || asks_for_trx(option)) continue;
        throw Error(
            fmt::format("{} cannot be honoured with -j or in an order of ours, since no host has all the "
                        "results. Use --logger trx, "
                        "--junit FILE or testtape export",
                        option.name == "--logger" ? "--logger " + std::string(before(option.value(), ";"))
                                                  : option.name));
    }
}

/// The platform applies the filter itself in such a run.
void settle_whole_run(Launch& launch, const DiscoverOptions& build, const run::Order& order) {
    if (launch.whole_only.empty()) return;
    if (order.by_filter && (launch.testing_platform || !order.timed)) {
        if (order.filter) launch.filter = order.filter;
        return;
    }
    const std::string feature = std::exchange(launch.whole_only, "");
    if (!order.will_run) return;
    const std::string limit = fmt::format(
        "{} acts only on a run in one host, with no choice of tests but --filter, no groups{}", feature,
        launch.testing_platform ? " and no -j" : ", no -j and no --timeout. --coverage has no such limits");
    const auto sets_it = [&](const std::string& word) {
        return contains(upper_cased(word), upper_cased(feature));
    };
    if (launch.testing_platform || std::ranges::any_of(build.switches, sets_it)) throw Error(limit);
    order.warning(fmt::format("{}: its property {}", launch.project.filename().string(), limit));
}

}  // namespace

std::vector<Launch> fit(std::span<const TestAssembly> assemblies, const doctor::Request& request,
                        const DiscoverOptions& build, const run::Order& order) {
    if (order.will_run && !order.native) refuse_reports(request);
    std::vector<Launch> launches;
    std::map<std::string, std::vector<std::string>> unheeded;  // By the option.
    for (const TestAssembly& assembly : assemblies) {
        DiscoverOptions own = build;
        own.testing_platform |= order.in_legs && leaves_its_host(assembly.path);
        Fitter fitter(assembly, request, own);
        settle_whole_run(launches.emplace_back(fitter.fit()), build, order);
        if (order.filter && fitter.has_filter)
            throw Error("--filter does not go with a further filter here. Join them into one");
        for (const auto& [name, why] : fitter.obstacles) {
            const std::string& line = unheeded[name].emplace_back(fmt::format(
                "{} cannot be honoured for {}: {}", name, assembly.path.filename().string(), why));
            if (fitter.widens || unheeded[name].size() == assemblies.size()) throw Error(line);
        }
    }
    for (const auto& [name, lines] : unheeded) std::ranges::for_each(lines, order.warning);
    return launches;
}

}  // namespace testtape::dotnet
