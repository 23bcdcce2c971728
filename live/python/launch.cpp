#include "live/python/launch.hpp"

#include <fmt/format.h>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/paths.hpp"
#include "engine/support/text.hpp"
#include "live/os/conventions.hpp"
#include "live/os/system.hpp"
#include "live/python/scripts.hpp"

namespace testtape::python {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// Empty if it has none. conda on Windows keeps it at the top.
fs::path interpreter_in(const fs::path& environment) {
    const bool is_conda = is_file(environment / "python.exe");
    const fs::path file =
        os::program_file((is_conda ? environment : environment / os::here.venv_programs) / "python");
    return is_file(file) ? file : fs::path();
}

bool is_environment(const fs::path& folder) {
    std::error_code ignored;
    return !interpreter_in(folder).empty() &&
           (is_file(folder / "pyvenv.cfg") || fs::exists(folder / "conda-meta", ignored));
}

/// A program, by its path or its name, or an environment. Links stay, since a venv's interpreter is one.
fs::path named_interpreter(const std::string& name, const fs::path& from) {
    fs::path path = (from / name).lexically_normal();
    const bool is_path = fs::path(name).has_parent_path();
    if (fs::path inside = interpreter_in(path); !inside.empty()) return inside;
    if (is_path && is_file(path)) return path;
    if (const auto found = is_path ? std::nullopt : find_program(name)) return *found;
    throw Error(
        fmt::format("{}: there is no such interpreter or environment", is_path ? path.string() : name));
}

fs::path interpreter_of(const Project& project, const Choices& choices) {
    if (!choices.python.empty()) return named_interpreter(choices.python, fs::current_path());
    if (!project.settings.python.empty()) return named_interpreter(project.settings.python, project.root);
    // The members of a workspace share its environment.
    for (fs::path folder = project.root;; folder = folder.parent_path()) {
        for (const char* name : {".venv", "venv", "env", ".env", ".conda"}) {
            if (is_environment(folder / name)) return interpreter_in(folder / name);
        }
        const bool is_top = !lies_in(folder.parent_path(), fs::current_path()) || !folder.has_relative_path();
        if (is_top || fs::exists(folder / ".git")) break;
    }
    for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
        const fs::path active = environment(name);
        if (!active.empty() && !interpreter_in(active).empty()) return fs::absolute(interpreter_in(active));
    }
    for (const std::string_view name : {os::here.python, std::string_view("python")}) {
        if (const auto found = find_program(name)) return *found;
    }
    throw Error(fmt::format("{}: it has no .venv, and no {} is on PATH. Name an interpreter with --python",
                            name_of_project(project.root), os::here.python));
}

/// The environment that has the interpreter's folder, if there is one.
void activate(const fs::path& programs, Variables& variables) {
    const fs::path home = is_environment(programs) ? programs : programs.parent_path();
    if (!is_environment(home)) return;
    variables[is_file(home / "pyvenv.cfg") ? "VIRTUAL_ENV" : "CONDA_PREFIX"] = home.string();
    std::string path = environment("PATH");
    if (home == programs)
        path = os::prepended(home / "Scripts", os::prepended(home / "Library" / "bin", path));
    variables["PATH"] = os::prepended(programs, path);
}

fs::path manage_script(const Project& project) {
    if (!project.settings.manage_py.empty())
        return (project.root / project.settings.manage_py).lexically_normal();
    if (const std::string given = environment("MANAGE_PY_PATH"); !given.empty()) {
        const fs::path path = fs::weakly_canonical(fs::absolute(given));
        if (lies_in(path, project.root) || !is_file(path)) return path;
    }
    return project.root / "manage.py";
}

/// For some of its tests pytest may be started anywhere in a project, and the others only at its top.
fs::path working_folder(const Project& project, const std::string& framework) {
    const Settings& settings = project.settings;
    const bool stays = (framework.empty() || framework == "pytest") && settings.cwd.empty() &&
                       settings.pytest_args.empty() && !project.paths.empty() &&
                       lies_in(fs::current_path(), project.root);
    return stays ? fs::current_path() : (project.root / settings.cwd).lexically_normal();
}

std::vector<std::string> host_arguments(const Project& project, const Choices& choices,
                                        const std::string& framework) {
    const Settings& settings = project.settings;
    std::vector<std::string> words = {"-m", "testtape_host", framework.empty() ? "any" : framework,
                                      std::to_string(project.paths.size())};
    const auto add = [&](const std::vector<std::string>& more) {
        words.insert(words.end(), more.begin(), more.end());
    };
    add(project.paths);
    if (framework == "pytest") add(settings.pytest_args);
    if (framework == "unittest") add(settings.unittest_args);
    if (framework == "django") add(settings.django_args);
    add(choices.arguments);
    return words;
}

}  // namespace

std::string framework_of(const Project& project, const Choices& choices) {
    const Settings& settings = project.settings;
    if (!choices.framework.empty()) return choices.framework;
    if (!settings.framework.empty()) return settings.framework;
    const fs::path manage = manage_script(project);
    if (manage != project.root / "manage.py" || !settings.django_args.empty()) return "django";
    if (is_file(manage) && !environment("MANAGE_PY_PATH").empty()) return "django";
    if (!settings.unittest_args.empty()) return "unittest";
    if (configures_pytest(project)) return "pytest";
    return contains(contents_if_any(manage), "django") ? "django" : "";
}

CommandLine host_command(const Project& project, const Choices& choices, const std::string& framework,
                         const fs::path& scripts) {
    const Settings& settings = project.settings;
    CommandLine command{
        .program = interpreter_of(project, choices),
        .arguments = host_arguments(project, choices, framework),
        .folder = working_folder(project, framework),
        .variables = {{"PROJECT_ROOT_PATH", project.root.string()}, {"COVERAGE_ENABLED", ""}}};
    Variables& variables = command.variables;
    lead_to_scripts(variables, scripts);
    if (!fs::is_directory(command.folder))
        throw Error(fmt::format("{}: its cwd {} is no folder", (project.root / "pyproject.toml").string(),
                                settings.cwd));
    variables["PWD"] = fs::canonical(command.folder).string();
    for (const fs::path& inner : project.nested) variables["TESTTAPE_NESTED"] += inner.string() + "\n";
    if (!settings.pytest_path.empty())
        variables["TESTTAPE_PYTEST_PATH"] = (project.root / settings.pytest_path).string();
    if (framework == "django") {
        const fs::path manage = manage_script(project);
        if (!is_file(manage))
            throw Error(fmt::format("{}: there is no such file. Name Django's script in MANAGE_PY_PATH",
                                    manage.string()));
        variables["MANAGE_PY_PATH"] = manage.string();
    }
    // A test could print any character to a console, and our pipe stands for one.
    if (!os::here.pipes_are_utf8 && environment("PYTHONIOENCODING").empty())
        variables["PYTHONIOENCODING"] = "utf-8";
    activate(command.program.parent_path(), variables);
    return command;
}

}  // namespace testtape::python
