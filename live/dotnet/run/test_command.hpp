#pragma once

#include "live/dotnet/run/harness.hpp"

namespace testtape::dotnet {

/// Runs `dotnet test` itself, and then gives the listener the results of the TRX file that it has written. An
/// exit code that no failed test explains is an error among the notices.
vstest::Answer run_test_command(const CommandLine& command, const std::filesystem::path& trx,
                                const Harness::Listener& listener, const std::stop_token& stop,
                                std::string& output);

/// What coverlet.msbuild says in the output of such a run.
std::string coverage_lines_in(std::string_view output);

}  // namespace testtape::dotnet
