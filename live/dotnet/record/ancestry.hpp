#pragma once

#include <filesystem>
#include <optional>

// A test that starts a test runner hands our variables on to it. What that runner does is the test's
// business, and no part of the recording.

namespace testtape::dotnet {

/// Whether a test host stands between this process and the recorder. False if the system does not say.
bool was_started_by_a_test(int process);

/// The process that a log names at its start; nothing if it has not come so far.
std::optional<int> writer_of(const std::filesystem::path& log);

}  // namespace testtape::dotnet
