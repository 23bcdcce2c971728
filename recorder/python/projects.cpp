#include "recorder/python/projects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/paths.hpp"
#include "engine/support/text.hpp"

namespace testtape::python {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 6> project_files = {"pyproject.toml", "setup.py", "setup.cfg",
                                                           "pytest.ini",     "tox.ini",  "manage.py"};
constexpr std::array<std::string_view, 7> foreign_folders = {
    "__pycache__", "node_modules", "site-packages", "build", "dist", "bin", "obj"};

bool has(const fs::path& folder, std::string_view name) {
    std::error_code ignored;
    return fs::exists(folder / name, ignored);
}

/// A package may have a module named setup or manage.
bool is_root(const fs::path& folder) {
    return std::ranges::any_of(project_files, [&](std::string_view name) {
        return has(folder, name) && (!name.ends_with(".py") || !has(folder, "__init__.py") ||
                                     contains(contents_if_any(folder / name), "DJANGO_SETTINGS_MODULE"));
    });
}

bool is_searched(const fs::path& folder) {
    const std::string name = folder.filename().string();
    return !name.starts_with('.') && std::ranges::count(foreign_folders, name) == 0 &&
           !has(folder, "pyvenv.cfg") && !has(folder, "conda-meta");
}

/// From the start of pytest's section, in the first file that has one.
std::optional<std::string> pytest_section(const fs::path& root) {
    constexpr auto places = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"pytest.toml", ""},
        {".pytest.toml", ""},
        {"pytest.ini", ""},
        {".pytest.ini", ""},
        {"pyproject.toml", "[tool.pytest"},
        {"tox.ini", "[pytest]"},
        {"setup.cfg", "[tool:pytest]"},
    });
    for (const auto& [name, heading] : places) {
        const std::string text = contents_if_any(root / name);
        if (has(root, name) && contains(text, heading)) return text.substr(text.find(heading));
    }
    return std::nullopt;
}

/// Only pytest can then say which of the folders inside it have tests.
bool steers_collection(const fs::path& root) {
    constexpr auto options = std::to_array<std::string_view>(
        {"testpaths", "norecursedirs", "--ignore", "collect_ignore", "ignore_collect"});
    const std::string text = pytest_section(root).value_or("") + contents_if_any(root / "conftest.py");
    return std::ranges::any_of(options, [&](std::string_view option) { return contains(text, option); });
}

/// A package that only has its own metadata is tested by the pytest of the project around it.
bool has_own_test_settings(const fs::path& root) {
    return pytest_section(root) || has(root, "manage.py") || has(root, ".venv") || has(root, "venv") ||
           contains(contents_if_any(root / "pyproject.toml"), "[tool.testtape");
}

struct Survey {
    std::vector<fs::path> roots;  ///< The outermost ones below the folder.
    bool has_tests = false;       ///< Outside those.
};

/// Folders of tests may hold whole projects as their data, so none is looked for there.
Survey survey(const fs::path& top) {
    Survey found;
    std::error_code error;
    int tests_depth = -1;
    for (fs::recursive_directory_iterator entry(top, fs::directory_options::skip_permission_denied, error),
         end;
         !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        if (entry.depth() <= tests_depth) tests_depth = -1;
        if (std::error_code ignored; !entry->is_directory(ignored)) {
            found.has_tests |=
                name.ends_with("_test.py") || (name.starts_with("test") && name.ends_with(".py"));
        } else if (!is_searched(entry->path()) || entry->is_symlink(ignored)) {
            entry.disable_recursion_pending();
        } else if (tests_depth == -1 && (name == "test" || name == "tests") &&
                   !has(entry->path(), "manage.py")) {
            tests_depth = entry.depth();
        } else if (tests_depth == -1 && is_root(entry->path())) {
            found.roots.push_back(entry->path());
            entry.disable_recursion_pending();
        }
    }
    std::ranges::sort(found.roots);
    return found;
}

/// The nearest project at or above the folder, within its repository. Failing that the current folder, if it
/// is above, and else the folder that holds its package.
fs::path root_above(const fs::path& folder) {
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
        if (is_root(above)) return above;
        if (has(above, ".git")) break;
    }
    if (lies_in(folder, fs::current_path())) return fs::current_path();
    fs::path top = folder;
    while (has(top, "__init__.py") && top.has_relative_path()) top = top.parent_path();
    return top;
}

/// `checks/test_bank.py::Fees` for `checks.test_bank.Fees`, if that is how unittest would read it here.
/// Any other target stays as it is.
std::string undotted(const std::string& target) {
    if (target.find_first_of("/:") != npos || target.starts_with('.') || contains(target, "..") ||
        target.ends_with(".py") || has(".", target)) {
        return target;
    }
    const std::string as_path = replaced(target, ".", "/");
    // The names of tests start below a folder of tests that is no package.
    for (const std::string top : {"", "test/", "tests/", "src/"}) {
        if (has(top + as_path, "__init__.py")) return top + as_path;
        for (std::size_t end = target.size(); end != npos && end > 0; end = target.rfind('.', end - 1)) {
            const std::string file = top + as_path.substr(0, end) + ".py";
            if (has(".", file)) return file + replaced(target.substr(end), ".", "::");
        }
    }
    return target;
}

class Registry {
public:
    void add_target(const std::string& target) {
        const std::size_t cut = std::min(target.find("::"), target.size());
        std::error_code error;
        fs::path path = fs::canonical(target.substr(0, cut), error);
        if (error) throw Error(fmt::format("{}: {}", target.substr(0, cut), error.message()));
        if (std::ranges::count(project_files, path.filename().string()) > 0) path = path.parent_path();
        if (!fs::is_directory(path))
            return narrow(root_above(path.parent_path()), path.string() + target.substr(cut));
        if (is_root(path)) return add_whole(path);

        const Survey found = survey(path);
        for (const fs::path& root : found.roots) add_whole(root);
        if (!found.has_tests && !found.roots.empty()) return;
        const fs::path root = root_above(path);
        root == path ? add_whole(root) : narrow(root, path.string());
    }

    std::vector<Project> projects() && {
        std::vector<Project> all;
        for (auto each = entries_.begin(); each != entries_.end(); ++each) {
            Project& project = each->second.project;
            for (auto inner = std::next(each); inner != entries_.end() && lies_in(inner->first, each->first);
                 ++inner)
                project.nested.push_back(inner->first);
            if (each->second.whole) project.paths.clear();
            if (project.settings.enabled) all.push_back(std::move(project));
        }
        return all;
    }

private:
    struct Entry {
        Project project;
        bool whole = false;
    };

    Entry& entry_of(const fs::path& root) {
        const auto [entry, is_new] = entries_.try_emplace(root);
        if (is_new) entry->second.project = {.root = root, .settings = settings_in(root)};
        return entry->second;
    }

    void narrow(const fs::path& root, std::string path) {
        std::vector<std::string>& paths = entry_of(root).project.paths;
        if (std::ranges::count(paths, path) == 0) paths.push_back(std::move(path));
    }

    void add_whole(const fs::path& root) {
        Entry& entry = entry_of(root);
        if (std::exchange(entry.whole, true)) return;
        if (!entry.project.settings.projects) {
            if (steers_collection(root)) return;
            const Survey found = survey(root);
            entry.project.has_test_files = found.has_tests;
            const bool is_pytests = configures_pytest(entry.project);
            for (const fs::path& inner : found.roots) {
                if (!is_pytests || has_own_test_settings(inner)) add_whole(inner);
            }
            return;
        }
        for (const std::string& name : *entry.project.settings.projects) {
            if (std::error_code ignored; !fs::is_directory(root / name, ignored))
                throw Error(
                    fmt::format("{}: its project {} is no folder", (root / "pyproject.toml").string(), name));
            add_whole(fs::canonical(root / name));
        }
    }

    std::map<fs::path, Entry> entries_;
};

}  // namespace

bool configures_pytest(const Project& project) {
    return !project.settings.pytest_args.empty() || !project.settings.pytest_path.empty() ||
           pytest_section(project.root) || has(project.root, "conftest.py") ||
           has(project.root, "tests/conftest.py");
}

bool is_target(const std::string& target) {
    const std::string located = undotted(target);
    const fs::path path = located.substr(0, located.find("::"));
    std::error_code ignored;
    if (!fs::is_directory(path, ignored))
        return path.extension() == ".py" || std::ranges::count(project_files, path.filename().string()) > 0;
    if (is_root(path)) return true;
    const Survey found = survey(path);
    return found.has_tests || !found.roots.empty();
}

std::vector<Project> projects_of(std::span<const std::string> targets) {
    Registry registry;
    for (const std::string& target : targets) registry.add_target(undotted(target));
    return std::move(registry).projects();
}

std::string name_of_project(const fs::path& root) {
    std::error_code ignored;
    return root == fs::current_path(ignored) ? root.filename().string() : shown_path(root.string());
}

std::string shown_path(const std::string& file) {
    std::error_code ignored;
    const std::string here = (fs::current_path(ignored) / "").string();
    return file.starts_with(here) ? file.substr(here.size()) : file;
}

}  // namespace testtape::python
