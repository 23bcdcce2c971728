#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "recorder/python/settings.hpp"

namespace testtape::python {

struct Project {
    std::filesystem::path root;  ///< Absolute, and without links, as Python will see it.
    /// The files, folders and ids that were asked for in it, with absolute paths. None means all of it.
    std::vector<std::string> paths;
    std::vector<std::filesystem::path> nested;  ///< The roots of the projects inside it.
    Settings settings;
    bool has_test_files = true;  ///< False if it was searched, and no file is named like one.
};

bool configures_pytest(const Project& project);

/// Whether this is a Python file, an id in one, a dotted name, a project's own file, or a folder with Python
/// tests.
bool is_target(const std::string& target);

/// Each project once, parents first. Throws Error for a target that does not exist, and for wrong settings.
std::vector<Project> projects_of(std::span<const std::string> targets);

/// The name by which the user knows a project: its path from here, or its folder's name if that is here.
std::string name_of_project(const std::filesystem::path& root);

/// From the current folder if the file is below it.
std::string shown_path(const std::string& file);

}  // namespace testtape::python
