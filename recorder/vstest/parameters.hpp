#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// The secrets in run settings. Each function adds to secrets::known().

namespace testtape::vstest {

/// The values of TestRunParameters and EnvironmentVariables, and of any setting with the name of a secret.
void note_parameters(std::string_view xml);

/// The same for a file. One that cannot be read has none.
void note_parameters_in(const std::filesystem::path& file);

/// Finds the settings in a log, as XML or inside JSON, and the command line. Show it each line before the
/// reader of the log gets it.
class LoggedParameters {
public:
    void take(std::string_view line);

private:
    std::string xml_;  ///< Settings whose end has yet to come.
};

}  // namespace testtape::vstest
