#include "live/dotnet/impact/code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/impact/rewriting.hpp"
#include "live/dotnet/run/output_folder.hpp"
#include "live/generations/generation.hpp"
#include "live/impact/files.hpp"
#include "live/os/disk.hpp"
#include "live/os/interrupt.hpp"
#include "recorder/dotnet/assembly.hpp"

namespace testtape::dotnet {
namespace fs = std::filesystem;
namespace {

/// The names of the test assembly and of the projects that it references, without .dll.
std::set<std::string> projects_in(const fs::path& assembly) {
    using nlohmann::json;
    std::set<std::string> names = {assembly.stem().string()};
    try {
        const json deps = json::parse(contents_if_any(fs::path(assembly).replace_extension(".deps.json")));
        for (const json& target : deps.at("targets")) {
            for (const auto& library : target.items()) {
                if (deps.at("libraries").at(library.key()).at("type") != "project") continue;
                const json files = library.value().value("runtime", json::object());
                for (const auto& file : files.items()) names.insert(fs::path(file.key()).stem().string());
            }
        }
    } catch (const json::exception&) {
        return names;  // The others then count as plain files.
    }
    return names;
}

/// It changes with a comment or a commit, or only repeats what other files show.
bool is_by_product(const std::string& file, const std::set<std::string>& projects) {
    constexpr std::array endings = {"", ".exe", ".pdb", ".xml", ".deps.json"};
    return contains(file, "SourceRootsMapping") || std::ranges::any_of(endings, [&](std::string_view ending) {
               return file.ends_with(ending) &&
                      projects.contains(file.substr(0, file.size() - ending.size()));
           });
}

/// Libraries of snapshots read these from beside the sources, where no probe sees it.
void add_snapshots(const fs::path& project, const fs::path& root, impact::Units& units) {
    for (const std::string& file : impact::files_below(project.parent_path())) {
        if (contains(file, ".verified.") || contains(file, ".approved.") || file.ends_with(".snap"))
            units.add({"the snapshot " + file, impact::hash_of_file(project.parent_path() / file, root),
                       impact::wide});
    }
}

/// The installed releases of the runtime that it asks for, each with its system and processor.
std::string runtimes_for(const fs::path& assembly, const Sdk& sdk) {
    const fs::path file = fs::path(assembly).replace_extension(".runtimeconfig.json");
    const std::string asked = text_in_json(file, "/runtimeOptions/tfm");
    const fs::path host = sdk.command_for_tests({}, {}).variables["DOTNET_HOST_PATH"];
    std::set<std::string> releases;
    std::error_code ignored;
    for (const auto& entry :
         fs::directory_iterator(host.parent_path() / "shared/Microsoft.NETCore.App", ignored)) {
        const std::string release = entry.path().filename().string();
        if (asked.starts_with(fmt::format("net{}.", before(release, "."))))
            releases.insert(release + text_in_json(entry.path() / "Microsoft.NETCore.App.deps.json",
                                                   "/runtimeTarget/name"));
    }
    return fmt::to_string(fmt::join(releases, " "));
}

std::string settings_of(const Launch& launch, const fs::path& root) {
    std::string text = fmt::format("{}\n{}\n", contents_if_any(launch.settings_file),
                                   fmt::join(launch.options.words(), " "));
    for (const auto& [name, value] : launch.settings) {
        if (name != "NUnit.RandomSeed")
            text += fmt::format("{}={}\n", name, value);  // Ours follows the build.
    }
    for (const auto& [name, value] : launch.variables) {
        if (!name.starts_with("MSBuild") && !name.starts_with("DOTNET_CLI") && name != logs_variable)
            text += fmt::format("{}={}\n", name, value);
    }
    return replaced(text, root.string(), "");
}

/// A generation has the files of one of two folders in the assembly's scratch folder.
fs::path spare_folder(const StagedAssembly& staged, bool has_probes) {
    return staged.scratch / (has_probes ? "probed" : "built");
}

void set_probes(const StagedAssembly& staged, bool has_probes) {
    for (const fs::path& spare : fs::directory_iterator(spare_folder(staged, has_probes))) {
        const fs::path file = staged.path.parent_path() / spare.filename();
        os::remove_all(file);  // It may be another name for the user's.
        fs::copy_file(spare, file);
    }
}

void keep_spares(const fs::path& probed, const StagedAssembly& staged) {
    const fs::path built = staged.path.parent_path() / probed.filename();
    if (!fs::exists(probed) || !fs::exists(built)) return;
    fs::copy(built, spare_folder(staged, false));
    fs::copy(probed, spare_folder(staged, true));
}

impact::Units units_of(const StagedAssembly& staged, const Sdk& sdk, const fs::path& root,
                       const run::Order& order, bool with_probes) try {
    const fs::path folder = staged.path.parent_path();
    const std::set<std::string> projects = projects_in(staged.path);
    impact::Units units;
    const auto add_file = [&](const fs::path& file) {
        units.add({fmt::format("the file {} of the build", file.generic_string()),
                   impact::hash_of_file(folder / file, root), impact::wide});
    };
    std::set<fs::path> own;
    for (const fs::path& file : generations::built_files(plan_for(staged.launch.assembly))) {
        const fs::path name = file.stem().extension() == ".resources" ? file.stem().stem() : file.stem();
        if (file.extension() == ".dll" && projects.contains(name.string()) &&
            (name == file.stem()) != file.has_parent_path()) {
            own.insert(file);
        } else if (file != ".gitignore" && !is_by_product(file.generic_string(), projects)) {
            add_file(file);
        }
    }
    const Rewriting rewriting(folder, own, root, impact::cache_folder(order.state), sdk);
    for (const auto& [file, made] : rewriting.folders()) {
        if (!fs::exists(made / "units")) {
            order.warning(fmt::format("{} cannot be given probes, so any change to it runs all tests: {}",
                                      file.string(), contents_if_any(made / "fault")));
            add_file(file);
            continue;
        }
        units.read(fmt::format("#{}\n{}", made.filename().string(), contents_of(made / "units")));
        if (!with_probes || file.has_parent_path()) continue;
        for (const fs::path& part : {file, fs::path(file).replace_extension(".pdb")})
            keep_spares(made / part, staged);
    }
    if (with_probes) set_probes(staged, true);
    if (!staged.launch.project.empty()) add_snapshots(staged.launch.project, root, units);
    units.add({"the .NET runtime", impact::hash_of(runtimes_for(staged.path, sdk)), impact::wide});
    units.add({"a run setting", impact::hash_of(settings_of(staged.launch, root)), impact::wide});
    return units;
} catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

std::string obstacle_to_probes(const StagedAssembly& staged) {
    if (staged.path == staged.launch.assembly)
        return "they run in your own output folder, which is never changed";
    if (staged.harness->measures_coverage()) return "probes would distort their coverage";
    return fs::exists(fs::path(staged.path).replace_extension(".runtimeconfig.json"))
               ? ""
               : "probes need .NET Core or later";
}

/// The probe names the class of the test's instance, without its type arguments.
std::vector<std::string> keys_of(const run::Item& item) {
    const auto bare = [](std::string_view name) { return name.substr(0, name.find_first_of("(<[`")); };
    std::vector<std::string> keys;
    for (const std::string* type : {&item.fixture, &item.test.class_name})
        keys.push_back(fmt::format("{}.{}", bare(*type), bare(item.test.method_name)));
    return keys;
}

}  // namespace

std::shared_ptr<impact::Code> code_of(const std::shared_ptr<const StagedAssembly>& assembly, const Sdk& sdk,
                                      const run::Order& order) {
    const Launch& launch = assembly->launch;
    auto code = std::make_shared<impact::Code>();
    const std::string target = text_in_json(fs::path(assembly->path).replace_extension(".runtimeconfig.json"),
                                            "/runtimeOptions/tfm");
    code->name = launch.assembly.filename().string() + (target.empty() ? "" : " (" + target + ")");
    code->root = impact::root_above(launch.user_folder);
    code->keys_of = keys_of;
    code->describe = [assembly, &sdk, root = code->root, order] {
        return units_of(*assembly, sdk, root, order, false);
    };
    if (!order.traces) return code;
    code->obstacle = obstacle_to_probes(*assembly);
    if (!code->obstacle.empty()) return code;
    try {
        for (const bool has_probes : {false, true}) fs::create_directory(spare_folder(*assembly, has_probes));
        code->set_probes = [assembly](bool has_probes) { set_probes(*assembly, has_probes); };
        code->describe = [units = units_of(*assembly, sdk, code->root, order, true)] { return units; };
        fs::create_directories(code->logs = launch.variables.at(logs_variable));
    } catch (const Interrupted&) {
        throw;
    } catch (const Error& error) {
        code->describe = [error]() -> impact::Units { throw Error(error); };
    }
    return code;
}

}  // namespace testtape::dotnet
