#pragma once

#include <cstdint>
#include <string_view>

#include "replay/platform/run_sources.hpp"

// Microsoft.Testing.Platform gives its verdict as an exit code, which is the same in every language.

namespace testtape::platform {

struct ExitMeaning {
    enum class Kind : std::uint8_t {
        passed,
        tests_failed,
        unclear,  ///< A build that runs the application also gives this code for failed tests.
        refused,  ///< The run is failed for another reason than a test.
        stopped,  ///< Early, as the user wished.
        aborted,
        crashed,
    };

    Kind kind = Kind::passed;
    std::string_view text;  ///< A clause. Empty for a pass.
};

/// Any code that is not the platform's own is that of a process that died.
ExitMeaning meaning_of_exit(std::string_view code);

/// The exit code of the run's own test application. Nothing under VSTest, or if no source has it.
SourcedFact application_exit(const RunSources& sources);

}  // namespace testtape::platform
