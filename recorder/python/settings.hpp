#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace testtape::python {

/// The table [tool.testtape] of a project's pyproject.toml. Paths are from that file's folder.
struct Settings {
    bool enabled = true;
    bool hint = true;
    std::string framework;
    std::string python;
    std::string pytest_path;
    std::string manage_py;
    std::string cwd;
    std::vector<std::string> pytest_args;
    std::vector<std::string> unittest_args;
    std::vector<std::string> django_args;
    std::optional<std::vector<std::string>> projects;  ///< Those inside this one, in place of a search.
    std::optional<std::uint16_t> debug_port;
};

/// The defaults if the folder has no such table. Throws Error, naming the line.
Settings settings_in(const std::filesystem::path& folder);

bool is_framework(const std::string& name);

}  // namespace testtape::python
