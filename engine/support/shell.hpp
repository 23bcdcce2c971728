#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Commands for the user to type. Those in a tape are for a POSIX shell on every system: see shell_quoted.

namespace testtape {

enum class Shell : std::uint8_t {
    posix,
    powershell,
    windows_powershell,  ///< Version 5.1, which passes a double quote to a program as it is.
    cmd,
};

/// `posix`, `pwsh`, `powershell` or `cmd`.
std::string_view name_of(Shell shell);

/// By such a name, or by that of another shell's program.
std::optional<Shell> shell_named(std::string_view name);

/// The shell that the user is known to type in. It counts before any that the evidence suggests.
void choose_shell(Shell shell);
void suggest_shell(Shell shell);

/// Whether the word needs no quotes.
bool is_plain_for(Shell shell, std::string_view word);

/// As a program on Windows takes one word from its command line. `quote` stands for a double quote inside.
std::string in_double_quotes(std::string_view word, std::string_view quote);

/// As one argument of a program.
std::string quoted_for(Shell shell, std::string_view word);

// The rest is for the user's shell.

std::string typable(std::string_view word);

/// From words that shell_quoted has written, with blanks between.
std::string retyped(std::string_view words);

/// A line that runs the command in a folder, and comes back.
std::string in_folder(std::string_view folder, std::string_view command);

/// For the end of a line.
std::string as_remark(std::string_view text);

}  // namespace testtape
