#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/diagnosis.hpp"

// Green means that the tests ran and passed. Whatever else makes a command fail is an error finding, which
// every report, export and exit code then shows. Providers say what their platform's verdict is.

namespace testtape {

/// A platform's own word that a command, or some of its runs, failed.
struct FailingVerdict {
    std::string claim;  ///< A clause, such as `the command exited with code 9`.
    std::string cause;  ///< Empty if the evidence shows none.
    std::vector<Evidence> evidence;
    bool beyond_tests = false;  ///< No failed test gives this verdict.
};

/// Adds verdict-explained to the first of the runs that the verdict is on, unless one of them accounts for
/// it.
void account_for(FailingVerdict verdict, std::span<Diagnosis* const> runs);

/// Adds an error to the first of the runs, unless one of them already fails beyond its tests.
void tell_once(Finding error, std::span<Diagnosis* const> runs);

/// For a command that came to its end, and started no run.
Finding no_run_in_command(std::optional<std::string_view> exit_code);

/// Whether this error fails a run whatever became of its tests, so that their results are not all to tell.
bool fails_beyond_tests(const Finding& finding);

}  // namespace testtape
