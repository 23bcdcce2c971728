#include "live/dotnet/doctor/examination.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "analyzers/dotnet/doctor/setup.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/escapes.hpp"
#include "engine/support/files.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/doctor/sources.hpp"
#include "live/dotnet/projects.hpp"
#include "live/excerpt.hpp"
#include "live/os/conventions.hpp"
#include "live/os/dotnet.hpp"
#include "live/os/system.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/dotnet/restore/assets.hpp"
#include "recorder/input/json.hpp"
#include "recorder/secrets/arguments.hpp"
#include "recorder/vstest/run_settings.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;
namespace group = setup::group;
using doctor::Version;

bool bears_on_tests(std::string_view package) {
    const std::string name = upper_cased(package);
    return contains(name, "TEST") || contains(name, "COVER") || contains(name, "RUNNER") ||
           (contains(name, "UNIT") && !contains(name, "UNITY"));
}

/// A reference, or a version that central package management has.
struct Pin {
    std::string name;
    std::string version;
    fs::path file;
};

std::vector<Pin> pins_in(const Description& project, std::string_view item) {
    std::vector<Pin> pins;
    for (const std::string& line : project.list(item)) {
        const std::string_view rest = after(line, "|");
        if (bears_on_tests(before(line, "|")))
            pins.push_back(
                {std::string(before(line, "|")), std::string(before(rest, "|")), after(rest, "|")});
    }
    return pins;
}

std::vector<Pin> references_of(const Description& project) {
    const std::vector<Pin> central = pins_in(project, "PackageVersion");
    std::vector<Pin> references = pins_in(project, "PackageReference");
    for (Pin& reference : references) {
        const auto is_it = [&](const Pin& each) { return equal_ignoring_case(each.name, reference.name); };
        if (const auto pin = std::ranges::find_if(central, is_it);
            reference.version.empty() && pin != central.end())
            reference = *pin;
    }
    return references;
}

std::optional<Assets> assets_of(const Description& project) {
    return read_assets(project.path("ProjectAssetsFile"), project.text("TargetFramework"));
}

/// Whether the project still has the references that were restored.
bool is_current(const Description& project, const std::optional<Assets>& assets) {
    if (!assets || assets->moved || !assets->error.empty()) return false;
    const std::vector<Pin> references = references_of(project);
    const auto was_restored = [&](const Pin& pin) {
        return std::ranges::any_of(assets->references, [&](const auto& each) {
            return equal_ignoring_case(each.first, pin.name) &&
                   contains(each.second, before(before(replaced(pin.version, "[", ""), "]"), ","));
        });
    };
    return std::ranges::all_of(references, was_restored) &&
           std::ranges::count_if(assets->references | std::views::keys, bears_on_tests) <=
               std::ssize(references);
}

bool has_tests(const Description& project) {
    return project.is_true("IsTestProject") || !references_of(project).empty() ||
           seems_to_have_tests(project.path("MSBuildProjectFullPath"));
}

/// Where the assembly is in the project's own configuration, or else in another.
std::string built_configuration(const Description& project) {
    const std::string path = project.path("TargetPath").generic_string();
    const std::string own = project.text("Configuration");
    for (const std::string& other : {own, std::string("Release"), std::string("Debug")}) {
        std::error_code ignored;
        if (fs::exists(replaced(path, '/' + own + '/', '/' + other + '/'), ignored)) return other;
    }
    return "";
}

class Examiner {
public:
    Examiner(const TestCall& call, std::string_view occasion, EventSink& sink)
        : folder_(call.folder),
          request_(doctor::Request::parse(call.words)),
          may_restore_(occasion == "before"),
          sink_(&sink) {
        const SourceId source =
            sink.add_source({.name = "(projects)", .kind = std::string(setup::source_kind)});
        place_.session = sink.add_session({source, std::string(setup::provider_id)});
        state(setup::fact::occasion, occasion);
        state(setup::fact::verb, request_.verb);
        state(setup::fact::command, fmt::to_string(fmt::join(secrets::note_arguments(call.words), "\n")));
        may_restore_ &= request_.find("--no-restore") == nullptr && request_.find("--no-build") == nullptr;
    }

    void examine() {
        state_machine();
        if (!state_global_json()) return;
        const fs::path target = (folder_ / request_.target()).lexically_normal();
        if (request_.verb == "application" || ends_ignoring_case(target.string(), ".dll"))
            return state_assembly(target);
        const Evaluation found = evaluate(target, false);
        const auto needs_restore = [](const Description& each) {
            return has_tests(each) && !is_current(each, assets_of(each));
        };
        const Evaluation restored = may_restore_ && std::ranges::any_of(found.projects, needs_restore)
                                        ? evaluate(target, true)
                                        : Evaluation();
        if (!found.projects.empty())
            state(setup::fact::sdk, found.projects.front().text("NETCoreSdkVersion"));
        if (std::ranges::none_of(found.projects, has_tests)) state_nearby();
        for (const Description& project : found.projects) {
            for (const std::string& path : project.list("ProjectReference"))
                referenced_.insert(project.resolve(path));
        }
        const std::string wanted = request_.value("--framework");
        for (const Description& project : found.projects) {
            const auto is_same = [&](const Description& other, const std::string& framework) {
                return other.path("MSBuildProjectFullPath") == project.path("MSBuildProjectFullPath") &&
                       other.text("TargetFramework") == framework;
            };
            const std::string own = project.text("TargetFramework");
            const auto is_wanted = [&](const Description& other) { return is_same(other, wanted); };
            if (!has_tests(project) ||
                (!wanted.empty() && own != wanted && std::ranges::any_of(found.projects, is_wanted)))
                continue;
            const auto twin = std::ranges::find_if(
                restored.projects, [&](const Description& other) { return is_same(other, own); });
            state_project(project, twin != restored.projects.end() ? *twin : project);
        }
    }

private:
    void state(std::string_view name, std::string_view value, std::string_view its_group = group::setup) {
        sink_->append({place_, Fact{std::string(its_group), std::string(name), std::string(value)}});
    }

    [[nodiscard]] std::string shown(const fs::path& path) const {
        return path.lexically_proximate(folder_).generic_string();
    }

    /// `Microsoft.NETCore.App 8.0.1 [/usr/share/dotnet/shared/Microsoft.NETCore.App]`
    std::vector<std::string> listed(const char* option) {
        return lines_of(run_to_end(sdk_.command({option}, folder_), std::chrono::minutes(1)).output);
    }

    void state_machine() {
        runtimes_ = listed("--list-runtimes");
        std::string hosts(os::architecture);
        for (const std::string name : {"x86", "x64", "arm", "arm64"}) {
            if (environment_if_set("DOTNET_ROOT_" + upper_cased(name))) hosts += ' ' + name;
        }
        for (const std::string& name : os::dotnet_hosts()) hosts += ' ' + name;
        state(setup::fact::hosts, find_program("mono") ? hosts + " mono" : hosts);
    }

    /// False if `dotnet` cannot read it.
    bool state_global_json() {
        const fs::path file = global_json_for(folder_);
        if (file.empty()) return true;
        state(setup::fact::global_json, shown(file));
        std::string error;
        try {
            const std::string text = contents_of(file);
            if (nests_deeper_than(text, json_depth_limit)) throw Error("it is " + too_deep(json_depth_limit));
            const auto json = nlohmann::json::parse(text, nullptr, true, true);
            const std::string runner = text_in_json(file, "/test/runner");
            if (equal_ignoring_case(runner, doctor::testing_platform)) state(setup::fact::runner, "mtp");
            if (!is_one_of(runner, {"", "VSTest", doctor::testing_platform}))
                error = fmt::format("its test.runner is {}, and must be VSTest or {}", runner,
                                    doctor::testing_platform);
        } catch (const nlohmann::json::exception& broken) {
            error = after(broken.what(), "] ");
        } catch (const Error& broken) {
            error = broken.what();
        }
        if (!error.empty()) state(setup::fact::error, fmt::format("{}: {}", shown(file), error));
        return error.empty();
    }

    [[nodiscard]] std::vector<std::string> switches() const {
        std::vector<std::string> all;
        const auto define = [&](std::string_view name, const std::string& value) {
            all.push_back(fmt::format("-property:{}={}", name, msbuild_literal(value)));
        };
        for (const doctor::Option& option : request_.options) {
            if (option.name == "--property") all.push_back("-property:" + option.value());
            if (option.name == "--configuration") define("Configuration", option.value());
            if (option.name == "--runtime") define("RuntimeIdentifier", option.value());
            if (option.name == "--arch")
                define("RuntimeIdentifier", fmt::format("{}-{}", os::here.name, option.value()));
            if (option.name == "--artifacts-path")
                define("ArtifactsPath", (folder_ / option.value()).string());
            if (option.name == "-o") define("OutputPath", (folder_ / option.value() / "").string());
        }
        return all;
    }

    Evaluation evaluate(const fs::path& target, bool restore) {
        Evaluation done = evaluate_projects(target, folder_, switches(), restore, sdk_, scratch_);
        const std::string output = replaced(done.output, (folder_ / "").string(), "");
        if (done.failed) state_failure(output);
        return done;
    }

    void state_failure(const std::string& output) {
        const std::vector<std::string> lines = lines_of(output);
        // MSB4057 is of a project that lacks our target, and so is none of .NET.
        const auto error = std::ranges::find_if(lines, [](const std::string& line) {
            return contains(line, ": error ") && !contains(line, "MSB4057");
        });
        const std::string said = error != lines.end() ? *error : output;
        setup::each_sign(said, [&](const keys::Key& key) { state(key.names, said, key.groups); });
        if (error != lines.end()) state(setup::fact::error, *error);
        if (error == lines.end() && !contains(output, "MSB4057")) state(setup::fact::error, excerpt(lines));
    }

    void state_nearby() {
        std::vector<std::string> paths;
        for (const fs::path& path : projects_below(folder_)) {
            const auto projects =
                path.string().ends_with("proj") ? std::vector{path} : projects_of_solution(path);
            if (std::ranges::any_of(projects, seems_to_have_tests)) paths.push_back(shown(path));
            if (paths.size() > 3) break;
        }
        state(setup::fact::nearby, fmt::to_string(fmt::join(paths, "\n")));
    }

    void state_assembly(fs::path assembly) {
        if (!ends_ignoring_case(assembly.string(), ".dll")) assembly = os::assembly_behind(assembly);
        std::error_code ignored;
        if (!fs::exists(assembly, ignored) && !contains(assembly.string(), "*"))
            return state(setup::fact::error,
                         shown(assembly) + ": there is no such file. Build it, or correct the path");
        const Packages packages = packages_of(assembly);
        place_.run = sink_->add_run({place_.session});
        state(setup::fact::assembly, shown(assembly));
        state(setup::fact::built, "");
        state("IsTestProject", "true", group::property);
        if (packages.empty()) return;
        state("IsTestingPlatformApplication", is_application(assembly) ? "true" : "false", group::property);
        const std::string target =
            text_in_json(fs::path(assembly).replace_extension(".runtimeconfig.json"), "/runtimeOptions/tfm");
        if (!target.empty()) state(setup::target_framework, target, group::property);
        state(setup::fact::packages, "resolved");
        for (const auto& [name, version] : packages) {
            if (bears_on_tests(name)) state(name, version, group::package);
        }
        // An adapter that only copies its files is not in the list of packages.
        for (const fs::path& file : adapters_beside(assembly)) {
            for (const std::string_view name : redaction::parts_of(setup::adapters, ' ')) {
                if (contains(upper_cased(file.filename().string()), upper_cased(name.substr(0, 5))))
                    state(name, "", group::package);
            }
        }
    }

    /// `restored` is the same project after a restore of ours, if it needed one.
    void state_project(const Description& project, const Description& restored) {
        place_.run = sink_->add_run({place_.session});
        const fs::path file = project.path("MSBuildProjectFullPath");
        state(setup::fact::file, shown(file));
        state(setup::fact::assembly, shown(project.path("TargetPath")));
        state(setup::fact::built, built_configuration(project));
        state(setup::fact::attributes, test_attributes_in(file.parent_path()));
        if (const fs::path program = file.parent_path() / "Program.cs"; is_other_program(program))
            state(setup::fact::program, shown(program));
        if (referenced_.contains(file)) state(setup::fact::shared, "true");
        if (const std::string policy = roll_forward(); !policy.empty())
            state("RollForward", policy, group::property);
        for (const std::string_view names : {setup::switches, setup::lists, setup::target_framework}) {
            for (const std::string_view name : redaction::parts_of(names, ' ')) {
                if (const std::string value = restored.text(name); !value.empty())
                    state(name, value, group::property);
            }
        }
        const std::optional<Assets> own = assets_of(project);
        if (!project.text("ProjectAssetsFile").empty())
            state(setup::fact::restored, !own ? "false" : own->moved ? "moved" : "true");
        if (own && !own->error.empty() && !may_restore_)
            state(setup::fact::error, fmt::format("{}: {}", shown(file), own->error));
        const std::optional<Assets> assets = &project == &restored ? own : assets_of(restored);
        state_packages(restored, is_current(restored, assets) ? assets : std::nullopt);
        state_runtimes(project, assets);
        state_settings(project);
    }

    [[nodiscard]] std::string roll_forward() const {
        for (const doctor::Option& option : request_.options) {
            if (option.name == "--environment" && option.value().starts_with("DOTNET_ROLL_FORWARD="))
                return std::string(after(option.value(), "="));
        }
        return environment("DOTNET_ROLL_FORWARD");
    }

    void state_packages(const Description& project, const std::optional<Assets>& assets) {
        state(setup::fact::packages, assets ? "resolved" : "direct");
        for (const Pin& reference : references_of(project)) {
            state(reference.name, shown(reference.file), group::pin);
            if (!assets) state(reference.name, reference.version, group::package);
        }
        for (const Pin& central : pins_in(project, "PackageVersion"))
            state(central.name, shown(central.file), group::pin);
        if (!assets) return;
        for (const auto& [name, version] : assets->versions) {
            if (bears_on_tests(name) || assets->platforms.contains(name))
                state(name, version, group::package);
            if (redaction::is_listed(name, setup::adapters))
                state(name, assets->builds.at(name), group::adapter);
        }
        for (const auto& [name, version] : assets->platforms) state(name, version, group::platform);
    }

    void state_runtimes(const Description& project, const std::optional<Assets>& assets) {
        std::vector<std::string> names = project.list("FrameworkReference");
        if (assets)
            names.insert(names.end(), assets->shared_frameworks.begin(), assets->shared_frameworks.end());
        const Version wanted = doctor::Target::parse(project.text("TargetFramework")).version;
        for (const std::string_view runtime : redaction::parts_of(setup::runtimes, ' ')) {
            if (std::ranges::none_of(names,
                                     [&](const std::string& name) { return name.starts_with(runtime); }))
                continue;
            std::optional<Version> nearest;
            for (const std::string& line : runtimes_) {
                if (before(line, " ") == runtime && !(nearest >= wanted))
                    nearest = Version::parse(before(after(line, " "), " "));
            }
            state(runtime, nearest ? nearest->text() : "", group::runtime);
        }
    }

    void state_settings(const Description& project) {
        const std::string given = request_.value("--settings");
        const fs::path file = given.empty() ? project.path("RunSettingsFilePath") : folder_ / given;
        std::error_code ignored;
        if (!file.empty() && !fs::exists(file, ignored))
            return state(setup::fact::lost_settings, shown(file));
        try {
            const vstest::RunSettings settings(file);
            if (const auto paths = settings.get("RunConfiguration.TestAdaptersPaths"))
                state("VSTestTestAdapterPath", *paths, group::property);
        } catch (const Error& broken) {
            if (!file.string().ends_with(".testsettings"))
                state(setup::fact::error, replaced(broken.what(), (folder_ / "").string(), ""));
        }
    }

    fs::path folder_;
    doctor::Request request_;
    bool may_restore_;
    EventSink* sink_;
    Place place_;
    TemporaryFolder scratch_;
    Sdk sdk_{scratch_};
    std::vector<std::string> runtimes_;
    std::set<fs::path> referenced_;
};

}  // namespace

std::string TestCall::encoded() const {
    std::string line;
    for (const char byte : fmt::format("{}\n{}", folder.string(), fmt::join(words, "\n")))
        line += percent_encoded(byte);
    return line;
}

TestCall TestCall::decoded(std::string_view line) {
    const std::string text = percent_decoded(line);
    return {before(text, "\n"), lines_of(after(text, "\n"))};
}

void examine(const TestCall& call, std::string_view occasion, EventSink& sink) {
    Examiner(call, occasion, sink).examine();
}

}  // namespace testtape::dotnet
