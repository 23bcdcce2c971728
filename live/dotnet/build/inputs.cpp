#include "live/dotnet/build/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <sstream>
#include <utility>

#include "engine/support/files.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/build/binary_log.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

/// A build looks for these in each folder above a project.
constexpr std::array inherited_files = {"Directory.Build.props",
                                        "Directory.Build.targets",
                                        "Directory.Build.rsp",
                                        "Directory.Packages.props",
                                        "Directory.Solution.props",
                                        "Directory.Solution.targets",
                                        "global.json",
                                        "nuget.config",
                                        "NuGet.config",
                                        "NuGet.Config",
                                        ".editorconfig",
                                        ".globalconfig"};

/// By these a project reads what no log shows.
constexpr std::array unlogged_reads = {
    "::Now",      "::UtcNow",     "::NewGuid", "System.IO.File]", "System.IO.Directory]",
    "<UsingTask", "<DownloadFile"};

bool is_project_file(const fs::path& file) {
    if (is_source_code(file) || is_one_of(file.extension().string(), {".dll", ".pdb", ".json"})) return false;
    std::error_code ignored;
    return fs::file_size(file, ignored) < (1U << 20U) &&
           contains(contents_if_any(file).substr(0, 4096), "<Project");
}

bool is_in_package(fs::path file) {
    std::error_code ignored;
    while ((file = file.parent_path()).has_relative_path()) {
        if (fs::exists(file / ".nupkg.metadata", ignored)) return true;
    }
    return false;
}

/// Calls `take` with each part of a text between any of the marks.
void each_part(std::string_view text, std::string_view marks, const auto& take) {
    while (!text.empty()) {
        const std::string_view part = text.substr(0, text.find_first_of(marks));
        if (!trim(part).empty()) take(trim(part));
        text.remove_prefix(std::min(part.size() + 1, text.size()));
    }
}

/// What is acted on in each build: a target that declares its inputs waits for one to change.
std::string without_incremental_targets(const fs::path& file) {
    pugi::xml_document document;
    document.load_file(file.c_str());
    std::ostringstream text;
    for (const pugi::xml_node part : document.document_element().children()) {
        if (part.attribute("Inputs").empty()) part.print(text);
    }
    return text.str();
}

class Gatherer {
public:
    Gatherer(fs::path sdk_root, fs::path scratch)
        : sdk_root_(std::move(sdk_root)), scratch_(std::move(scratch)) {}

    void take_logged(std::string_view text) {
        names_exec_ |= text == "Exec";
        names_command_ |= text == "Command";
        each_part(text, ";\n", [&](std::string_view part) { take_path(part); });
    }

    BuildInputs finish(const fs::path& target) && {
        take_repository(repository_around(target.parent_path()));
        inputs_.files.insert(
            {target.string(), (sdk_root_ / "sdk").string(), (sdk_root_ / "sdk-manifests").string()});
        for (const fs::path file : std::set(inputs_.files)) {
            std::error_code ignored;
            if (lies_in(file, sdk_root_) || !fs::is_regular_file(file, ignored) || is_built(file)) continue;
            if (is_one_of(file.extension().string(), {".targets", ".props"}) ||
                file.string().ends_with("proj"))
                note_commands(file);
            if (is_in_package(file)) continue;
            inputs_.own.insert((file.string().ends_with("proj") ? file.parent_path() : file).string());
            if (is_project_file(file)) take_project(file);
        }
        keep_outermost(inputs_.trees);
        keep_outermost(inputs_.own);
        take_inherited();
        const auto is_outside = [&](const fs::path& file) {
            return !steers_build(file) && file.has_extension() &&
                   std::ranges::none_of(inputs_.trees,
                                        [&](const fs::path& tree) { return lies_in(file, tree); });
        };
        if (const auto file = std::ranges::find_if(inputs_.own, is_outside);
            has_unplaced_wildcard_ && file != inputs_.own.end())
            inputs_.unknown = fmt::format("a wildcard may match more files like {}", *file);
        inputs_.ran_command = names_exec_ && names_command_ && (!asks_git_ || has_other_command_);
        return std::move(inputs_);
    }

private:
    void take_path(std::string_view text) {
        // The standard library of Windows takes a file on a share for none, and would mangle its path.
        if (std::error_code ignored; text.starts_with(R"(\\)") && fs::is_regular_file(text, ignored))
            inputs_.unknown = fmt::format("{} is on a share", text);
        if (text.size() > 1024 || text.find_first_of("*\"|") != npos || !fs::path(text).is_absolute()) return;
        const fs::path path = fs::path(replaced(text, "\\", "/")).lexically_normal();
        std::error_code ignored;
        if (path.has_filename() && !lies_in(path, scratch_) && !fs::is_directory(path, ignored))
            inputs_.files.insert(path.string());
    }

    /// MinVer runs a command in each build, but that reads only git's commit and tags.
    void note_commands(const fs::path& file) {
        const std::string text = without_incremental_targets(file);
        (file.filename() == "MinVer.targets" ? asks_git_ : has_other_command_) |=
            contains(text, "<Exec") || contains(text, "BuildEvent>");
    }

    /// A version may come from the commit, or from a tag.
    void take_repository(const fs::path& top) {
        inputs_.trees.insert(top.string());
        const std::string link = contents_if_any(top / ".git");
        const fs::path own = top / (link.empty() ? ".git" : trim(after(link, "gitdir:")));
        const fs::path common = own / trim(contents_if_any(own / "commondir"));
        inputs_.trees.insert((common / "refs").lexically_normal().string());
        for (const fs::path& file : {own / "HEAD", common / "packed-refs", common / "config"})
            inputs_.files.insert(file.lexically_normal().string());
    }

    /// The log has no path that a condition or a wildcard has not found, so take in all that the text can
    /// reach.
    void take_project(const fs::path& file) {
        const fs::path folder = file.parent_path();
        if (file.string().ends_with("proj")) inputs_.trees.insert(folder.string());
        std::string text = replaced(contents_if_any(file), "\\", "/");
        text = mended_utf8(text).value_or(text);  // On Windows no other bytes make a path.
        for (const char* name : {"$(MSBuildThisFileDirectory)", "$(MSBuildProjectDirectory)"})
            text = replaced(text, name, "./");
        each_part(text, "\"';<>\n", [&](std::string_view part) { take_written(part, folder); });
        const std::string acted_on = replaced(without_incremental_targets(file), "Now.Year", "");
        for (const std::string_view read : unlogged_reads) {
            if (contains(acted_on, read)) inputs_.unknown = fmt::format("{} has {}", file.string(), read);
        }
    }

    void take_written(std::string_view part, const fs::path& folder) {
        const std::string_view known = before(before(part, "*"), "$(");
        const fs::path place = (folder / known).lexically_normal();
        if (known.empty()) {
            has_unplaced_wildcard_ |= part.starts_with("$(") && contains(part, "*");
            // It starts from a folder that a property names, perhaps this one.
            if (contains(part, "..")) take_written("./" + std::string(part.substr(part.find(".."))), folder);
        } else if (known.starts_with("//") || part.find_first_of("./*") == npos) {
            return;
        } else if (std::error_code ignored; known.size() < part.size() || fs::is_directory(place, ignored)) {
            // A property that names a folder may get its wildcard elsewhere.
            const fs::path tree =
                known.size() < part.size() ? place.parent_path() : (place / "").parent_path();
            if (!tree.has_relative_path()) return;
            if (contains(part, "*")) inputs_.own.insert(tree.string());
            if (contains(part, "*") || known.starts_with('.')) inputs_.trees.insert(tree.string());
        } else {
            take_path(place.string());
        }
    }

    void take_inherited() {
        for (fs::path folder : inputs_.trees) {
            while (folder.has_relative_path()) {
                folder = folder.parent_path();
                for (const char* name : inherited_files) inputs_.files.insert((folder / name).string());
            }
        }
    }

    /// The refs are in a folder that a walk leaves out.
    static void keep_outermost(std::set<std::string>& paths) {
        std::erase_if(paths, [all = paths](fs::path path) {
            for (; path.has_relative_path() && path.filename() != ".git"; path = path.parent_path()) {
                if (all.contains(path.parent_path().string())) return true;
            }
            return false;
        });
    }

    fs::path sdk_root_;
    fs::path scratch_;
    BuildInputs inputs_;
    bool names_exec_ = false;
    bool names_command_ = false;  ///< Its parameter, which is not logged for a task that is skipped.
    bool asks_git_ = false;
    bool has_other_command_ = false;
    bool has_unplaced_wildcard_ = false;
};

}  // namespace

BuildInputs BuildInputs::of(const fs::path& log, const fs::path& target, const fs::path& sdk_root,
                            const fs::path& scratch) {
    Gatherer gatherer(sdk_root, scratch);
    const bool is_read = read_log_texts(log, [&](std::string_view text) { gatherer.take_logged(text); });
    BuildInputs inputs = std::move(gatherer).finish(target);
    if (!is_read) inputs.unknown = "the log of this SDK cannot be read";
    return inputs;
}

Snapshot BuildInputs::look(const fs::path& state) {
    Snapshot snapshot;
    for (const std::string& tree : trees) {
        if (unknown.empty() &&
            !snapshot.add_tree(tree, [&](const fs::path& file) { return !lies_in(file, state); }))
            unknown = tree + " has too many files";
    }
    for (const std::string& file : files) snapshot.add_entry(file);
    return snapshot;
}

bool steers_build(const fs::path& file) {
    const std::string extension = file.extension().string();
    return extension.ends_with("proj") || extension.starts_with(".sln") || file.filename() == "sdk" ||
           is_one_of(upper_cased(extension), {".PROPS", ".TARGETS", ".JSON", ".CONFIG", ".RSP", ".NUPKG"}) ||
           is_project_file(file);
}

}  // namespace testtape::dotnet
