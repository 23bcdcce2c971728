#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "live/dotnet/dumps.hpp"
#include "live/dotnet/run/harness.hpp"
#include "live/generations/generation.hpp"

namespace testtape {

/// An assembly where it is run from, which the drivers of its frameworks share.
struct StagedAssembly {
    std::unique_ptr<generations::Generation> generation;
    dotnet::Launch launch;
    std::filesystem::path path;
    std::filesystem::path scratch;  ///< A folder of its own.
    std::string framework;
    std::unique_ptr<dotnet::Harness> harness;
};

// Each of these two fills the items of the suite, with what the filter leaves out.

/// For NUnit, from its discovery dump. The driver is null if that has no test.
run::OpenSuite open_by_tree(const std::shared_ptr<const StagedAssembly>& assembly, const dotnet::Dump& dump,
                            const std::optional<std::string>& filter);

/// For the other frameworks, from the platform's test cases.
run::OpenSuite open_by_cases(const std::shared_ptr<const StagedAssembly>& assembly,
                             std::vector<vstest::TestCase> cases, const std::optional<std::string>& filter);

/// An unlisted suite, which runs as under `dotnet test`. `list` opens it in the other ways. It is called only
/// if a host ends early, or some tests are to run again.
run::OpenSuite open_whole(const std::shared_ptr<const StagedAssembly>& assembly,
                          std::function<std::vector<run::OpenSuite>()> list);

}  // namespace testtape
