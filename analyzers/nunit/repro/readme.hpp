#pragma once

#include <string>

#include "analyzers/nunit/repro/goal.hpp"
#include "replay/nunit/repro/project.hpp"

namespace testtape::nunit {

/// What became of a project's run: on the model, or for real.
struct Showing {
    Diagnosis diagnosis;
    bool real = false;
};

/// A bug report in Markdown. Recorded text stands only in blocks of code.
std::string write_readme(const Sample& sample, const Project& project, const Showing& showing,
                         const Goal& goal, const Gaps& gaps);

/// As a user would type it.
std::string command_line_of(const Project& project);

}  // namespace testtape::nunit
