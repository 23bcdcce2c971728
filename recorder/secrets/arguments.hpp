#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/support/command_line.hpp"

// Each function adds to secrets::known().

namespace testtape::secrets {

/// Notes the values of the run parameters, variables and properties that the words set, those of options with
/// the name of a secret, and the same in response files and in the script of `sh -c`. Gives the words without
/// those values.
std::vector<std::string> note_arguments(std::vector<std::string> words);

/// The same for words in one text, with or without quotes.
void note_command_line(std::string_view line);

/// Its arguments and its variables. Gives the program and the arguments, as note_arguments does.
std::vector<std::string> note_command(const CommandLine& command);

}  // namespace testtape::secrets
