#pragma once

#include <map>
#include <string>
#include <vector>

#include "replay/nunit/repro/sample.hpp"

namespace testtape::nunit {

/// Texts by file name. The names are ours alone.
using ProjectFiles = std::map<std::string, std::string>;

namespace repro_file {
inline constexpr const char* project = "Repro.csproj";
inline constexpr const char* isolation = "Directory.Build.props";
inline constexpr const char* tests = "Tests.cs";
inline constexpr const char* exact = "Exact.cs";
inline constexpr const char* settings = "repro.runsettings";
inline constexpr const char* selection = "selected.txt";
}  // namespace repro_file

struct Project {
    ProjectFiles files;
    std::string assembly;  ///< Where the build puts it, from the project's folder.
    /// The arguments of `dotnet` that make the sample's request; empty if that takes an editor.
    std::vector<std::string> command;
};

Project write_project(const Sample& sample, Gaps& gaps);

}  // namespace testtape::nunit
