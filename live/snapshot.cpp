#include "live/snapshot.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "engine/support/text.hpp"
#include "live/os/disk.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

/// Further down, a log or a result file may be a test's data.
bool is_left_by_runs(const fs::path& file, const fs::path& top) {
    const std::string extension = file.extension().string();
    return is_one_of(extension, {".tape", ".binlog", ".pyc"}) ||
           (is_one_of(extension, {".trx", ".log"}) && file.parent_path() == top);
}

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
    std::error_code ignored;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored))
        entries.push_back(*entry);
    return entries;
}

/// `bin` and `obj` may hold sources too, unless they are where a build puts them.
bool is_output_folder(const fs::path& folder) {
    const auto is_project = [](const fs::path& file) { return file.string().ends_with("proj"); };
    return (folder.filename() == "bin" || folder.filename() == "obj") &&
           (folder.parent_path().filename() == "artifacts" ||
            std::ranges::any_of(entries_of(folder.parent_path()), is_project));
}

bool holds_products(const fs::path& folder) {
    const std::string name = folder.filename().string();
    if (name == "TestResults") return std::ranges::none_of(entries_of(folder), is_source_code);
    std::error_code ignored;
    return is_output_folder(folder) || name.starts_with(".testtape") ||
           (name.starts_with('.') && name.ends_with("_cache")) ||
           is_one_of(name, {".git", ".vs", ".idea", "node_modules", "__pycache__"}) ||
           std::ranges::any_of(std::initializer_list<const char*>{"pyvenv.cfg", "conda-meta"},
                               [&](const char* sign) { return fs::exists(folder / sign, ignored); });
}

}  // namespace

void Snapshot::add_entry(const fs::path& path) {
    std::error_code error;
    const auto written = os::last_write_time(path, error);
    if (!error) stamps[path.string()] = {fs::file_size(path, error), written.time_since_epoch().count()};
}

bool Snapshot::add_tree(const fs::path& folder, const std::function<bool(const fs::path&)>& wanted) {
    constexpr std::size_t most_files = 100'000;
    std::size_t met = 0;
    std::set<fs::path> followed;
    for (std::vector<fs::path> open = {folder}; !open.empty() && met < most_files;) {
        std::error_code ignored;
        const std::vector<fs::directory_entry> entries = entries_of(open.back());
        open.pop_back();
        met += entries.size();
        for (const fs::directory_entry& entry : entries) {
            const fs::path& path = entry.path();
            if (!entry.is_directory(ignored)) {
                if (!is_left_by_runs(path, folder) && (!wanted || wanted(path))) add_entry(path);
            } else if (!holds_products(path) &&
                       (!os::is_symlink(path, ignored) || followed.insert(os::canonical(path)).second)) {
                open.push_back(path);
            }
        }
    }
    return met < most_files;
}

std::vector<std::string> Snapshot::changes_to(const Snapshot& later) const {
    std::map<std::string, Stamp> changed;
    std::ranges::set_symmetric_difference(stamps, later.stamps, std::inserter(changed, changed.end()));
    std::vector<std::string> files;
    files.reserve(changed.size());
    for (const auto& [file, stamp] : changed) files.push_back(file);
    return files;
}

bool is_source_code(const fs::path& file) {
    return is_one_of(file.extension().string(), {".cs", ".fs", ".fsi", ".vb", ".razor", ".cshtml", ".py"});
}

bool is_built(const fs::path& file) {
    return file.has_relative_path() && (is_output_folder(file) || is_built(file.parent_path()));
}

fs::path repository_around(const fs::path& folder) {
    const fs::path top = failure::repository_of(folder);
    return top.empty() ? folder : top;
}

}  // namespace testtape
