#pragma once

#include <memory>
#include <optional>

#include "engine/generations/store.hpp"
#include "recorder/dotnet/dumps.hpp"
#include "recorder/dotnet/run/harness.hpp"

namespace testtape::cli {

/// An assembly where it is run from, which the drivers of its frameworks share.
struct StagedAssembly {
    std::optional<generations::Lease> lease;  ///< Nothing for a run in place.
    std::string generation;
    std::filesystem::path path;
    std::filesystem::path settings_file;
    std::vector<Field> settings;
    std::filesystem::path scratch;  ///< A folder of its own.
    bool testing_platform = false;
    dotnet::Harness harness;
};

// Each fills the items of the suite, with what the filter leaves out.

/// For NUnit, from its discovery dump. The driver is null if that has no test.
run::OpenSuite open_by_tree(const std::shared_ptr<const StagedAssembly>& assembly, const dotnet::Dump& dump,
                            const std::optional<std::string>& filter);

/// For the other frameworks, from the platform's test cases.
run::OpenSuite open_by_cases(const std::shared_ptr<const StagedAssembly>& assembly,
                             std::vector<vstest::TestCase> cases, const std::optional<std::string>& filter);

}  // namespace testtape::cli
