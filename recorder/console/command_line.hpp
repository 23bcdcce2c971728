#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/values.hpp"

namespace testtape::console {

/// A command that runs tests, as a shell or a build server echoed it.
struct Command {
    std::string text;  ///< Without the prompt, and without what the shell does with the output.
    /// Nothing unless it is certain what the platform got: a variable or an unknown shell can hide that.
    std::optional<std::string> filter;
    std::vector<Field> settings;     ///< Those after `--`, the last first.
    std::vector<std::string> words;  ///< With the program.
    std::vector<std::string> assemblies;
    std::string_view shell;    ///< As origin::shell, by its prompt.
    bool prompted = false;     ///< It ran here, and is not a line of a script that is shown beforehand.
    bool application = false;  ///< It starts a program, which need not be a test application.
};

/// `verbatim`: a build server shows the arguments, and no shell has read them.
std::optional<Command> command_in(std::string_view line, bool verbatim);

/// The words of a command line, up to what the shell does with the output. A prompt of no known form is among
/// them.
std::vector<std::string> words_in(std::string_view line);

/// Whether a shell waited for a command here, of whatever kind.
bool has_prompt(std::string_view line);

}  // namespace testtape::console
