#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "live/os/child.hpp"
#include "recorder/python/projects.hpp"

namespace testtape::python {

/// What the user has chosen for all projects. It overrules their settings.
struct Choices {
    std::string python;
    std::string framework;
    std::vector<std::string> arguments;  ///< For the framework, after those of the settings.
    bool coverage = false;
    bool debug = false;
    std::optional<std::uint16_t> debug_port;
    std::optional<TimeLimit> discovery_limit;
};

/// `pytest`, `unittest` or `django`. Empty if nothing in the project tells.
std::string framework_of(const Project& project, const Choices& choices);

/// Starts shipped/testtape_host.py in the project's own interpreter, with its environment active. An empty
/// framework means pytest if that interpreter has it, and else unittest. Throws Error without an interpreter.
CommandLine host_command(const Project& project, const Choices& choices, const std::string& framework,
                         const std::filesystem::path& scripts);

}  // namespace testtape::python
