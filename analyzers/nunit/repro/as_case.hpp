#pragma once

#include "replay/nunit/repro/project.hpp"

namespace testtape::nunit {

namespace repro_file {
inline constexpr const char* held_case = "case.toml";
inline constexpr const char* tree = "tests.tape";
}  // namespace repro_file

/// A case for `regress`: the tree as a tape, the request, what the model makes of them, and the project's C#.
ProjectFiles as_case(const Sample& sample, const Project& project);

}  // namespace testtape::nunit
