#include "recorder/reqnroll/project.hpp"

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape::reqnroll {

namespace fs = std::filesystem;

bool is_feature_file(const fs::path& path) {
    return equal_ignoring_case(path.extension().string(), ".feature");
}

std::vector<fs::path> features_in(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error),
         end;
         !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        std::error_code ignored;
        if (name == "bin" || name == "obj" || name == "node_modules" || name.starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (is_feature_file(name) && entry->is_regular_file(ignored)) {
            found.push_back(entry->path().lexically_normal());
        }
    }
    if (error) throw Error(folder.string() + ": cannot be listed in full: " + error.message());
    std::ranges::sort(found);
    return found;
}

std::vector<fs::path> projects_above(const fs::path& file) {
    std::vector<fs::path> found;
    for (fs::path folder = fs::absolute(file).lexically_normal();
         found.empty() && folder.has_relative_path();) {
        folder = folder.parent_path();
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
            if (entry.path().extension() == ".csproj") found.push_back(entry.path());
        }
    }
    std::ranges::sort(found);
    return found;
}

std::optional<fs::path> generated_code_of(const fs::path& feature) {
    std::error_code error;
    fs::path beside = feature.string() + ".cs";
    if (fs::is_regular_file(beside, error)) return beside;
    const std::vector<fs::path> projects = projects_above(feature);
    if (projects.empty()) return std::nullopt;
    const fs::path root = projects.front().parent_path();
    const fs::path relative = fs::absolute(beside).lexically_normal().lexically_relative(root);
    std::optional<fs::path> newest;
    auto newest_time = fs::file_time_type::min();
    // As deep as obj/x64/Debug/net8.0/linux-x64.
    for (fs::recursive_directory_iterator entry(root / "obj", error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry.depth() >= 3) entry.disable_recursion_pending();
        // Below obj/Debug/net8.0/Other lies the code of Other/X.feature, which is not that of X.feature.
        std::error_code missing;
        if (entry.depth() > 0 && fs::exists(root / entry->path().filename(), missing)) {
            entry.disable_recursion_pending();
            continue;
        }
        const auto time = fs::last_write_time(entry->path() / relative, missing);
        if (missing || time <= newest_time) continue;
        newest = entry->path() / relative;
        newest_time = time;
    }
    return newest;
}

std::vector<std::string> files_to_keep(const fs::path& feature) {
    std::vector files = {fs::proximate(feature).generic_string()};
    if (std::error_code ignored; fs::is_regular_file(files.front() + ".cs", ignored))
        files.push_back(files.front() + ".cs");
    return files;
}

std::vector<fs::path> features_behind(const fs::path& assembly) {
    std::error_code ignored;
    if (!fs::exists(assembly.parent_path() / "Reqnroll.dll", ignored)) return {};
    const std::vector<fs::path> projects = projects_above(assembly);
    if (projects.empty()) return {};
    std::vector<fs::path> features = features_in(projects.front().parent_path());
    std::erase_if(features, [](const fs::path& feature) { return !generated_code_of(feature); });
    return features;
}

}  // namespace testtape::reqnroll
