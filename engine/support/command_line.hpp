#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace testtape {

using Variables = std::map<std::string, std::string>;

/// No shell is involved: each argument reaches the program as it is.
struct CommandLine {
    std::filesystem::path program;
    std::vector<std::string> arguments;
    std::filesystem::path folder;  ///< Empty for the current one.
    Variables variables;           ///< Laid over our own environment.
};

/// For the log. Any value may be a secret that is not known as one, so it shows only the program, its verb,
/// the names of options and variables, and the files that exist.
std::string without_values(const CommandLine& command);

}  // namespace testtape
