#include "live/impact/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/support/files.hpp"
#include "engine/support/paths.hpp"
#include "engine/support/slices.hpp"
#include "live/impact/code.hpp"
#include "live/os/disk.hpp"

namespace testtape::impact {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view file_lead = "the file ";

bool is_made_by_tools(const fs::path& folder) {
    const std::string name = folder.filename().string();
    std::error_code ignored;
    return name.starts_with('.') ||
           is_one_of(name, {"bin", "obj", "TestResults", "__pycache__", "node_modules"}) ||
           fs::exists(folder / "pyvenv.cfg", ignored);
}

}  // namespace

fs::path root_above(const fs::path& path) {
    std::error_code ignored;
    for (fs::path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
        if (fs::exists(folder / ".git", ignored)) return folder;
    }
    return lies_in(path, fs::current_path()) ? fs::current_path() : path;
}

std::vector<std::string> files_below(const fs::path& folder) {
    std::vector<std::string> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error),
         end;
         !error && entry != end; entry.increment(error)) {
        if (std::error_code ignored; !entry->is_directory(ignored)) {
            files.push_back(entry->path().lexically_relative(folder).generic_string());
        } else if (is_made_by_tools(entry->path())) {
            entry.disable_recursion_pending();
        }
    }
    std::ranges::sort(files);
    return files;
}

std::uint64_t hash_of_file(const fs::path& file, const fs::path& root) {
    constexpr std::size_t largest_text = std::size_t{1} << 20U;
    std::error_code ignored;
    if (fs::is_directory(file, ignored)) return hash_of(fmt::to_string(fmt::join(files_below(file), "\n")));
    if (!fs::is_regular_file(file, ignored)) return 0;
    const std::string bytes = contents_if_any(file);
    const bool is_text = bytes.size() < largest_text && bytes.find('\0') == npos;
    return is_text ? hash_of(replaced(bytes, root.string(), {"\0", 1})) : hash_of(bytes);
}

void add_again(const Unit& file, const fs::path& root, Units& units) {
    if (!units.find(file.name))
        units.add({file.name, hash_of_file(root / after(file.name, file_lead), root), read_file});
}

std::optional<UnitId> unit_of_file(const fs::path& path, const fs::path& root, fs::file_time_type began,
                                   Units& units) {
    // That of an assembly is no unit of the build, since each comment changes it.
    if (path.extension() == ".xml" && contains(path.generic_string(), "/.testtape-"))
        return unit_of_file(replaced(path.generic_string(), "/.testtape-", "/"), root, began, units);
    const auto inside = path_within(path, root);
    const std::string shown = inside.value_or(path).generic_string();
    const std::string name = fmt::format("{}{}", file_lead, shown);
    if (const auto known = units.find(name)) return known;
    if (contains('/' + shown, "/.testtape") || contains('/' + shown + '/', "/.git/")) return std::nullopt;
    std::error_code absent;
    const bool is_fresh =
        os::last_write_time(path, absent) >= began && !absent && !fs::is_directory(path, absent);
    if (!inside && (is_fresh || !fs::is_regular_file(path, absent))) return std::nullopt;
    // What the test has read of a file that was written meanwhile is not known.
    return units.add({name, is_fresh ? 1 : hash_of_file(path, root), read_file});
}

}  // namespace testtape::impact
