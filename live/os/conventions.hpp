#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// What each system calls things, and where it puts them.

namespace testtape::os {

struct Conventions {
    std::string_view name;            ///< As in a runtime identifier of .NET.
    std::string_view list_separator;  ///< In PATH.
    std::string_view program_ending;
    std::string_view temporary_variable;  ///< Names the folder for temporary files.
    bool shares_temporary_folder;         ///< Between users.
    bool has_signals;
    bool pipes_are_utf8;                 ///< By default.
    std::string_view python;             ///< On Windows, python3 opens the Store.
    std::string_view venv_programs;      ///< The folder of a Python environment's programs.
    std::string_view usual_shell;        ///< Empty for a POSIX shell.
    std::string_view variable_in_shell;  ///< A format, for the shell that MSBuild starts.
    std::string_view shadow_ending;      ///< For a program that shells find in place of another.
};

#ifdef _WIN32
inline constexpr Conventions here = {
    .name = "win",
    .list_separator = ";",
    .program_ending = ".exe",
    .temporary_variable = "TMP",
    .shares_temporary_folder = false,
    .has_signals = false,
    .pipes_are_utf8 = false,
    .python = "python",
    .venv_programs = "Scripts",
    .usual_shell = "pwsh",
    .variable_in_shell = "%{}%",
    // Shells try it first, and a program that seeks where a tool is installed still finds the real .exe.
    .shadow_ending = ".com"};
#else
inline constexpr Conventions here = {.name = "linux",
                                     .list_separator = ":",
                                     .temporary_variable = "TMPDIR",
                                     .shares_temporary_folder = true,
                                     .has_signals = true,
                                     .pipes_are_utf8 = true,
                                     .python = "python3",
                                     .venv_programs = "bin",
                                     .variable_in_shell = "${}"};
#endif

#ifdef __aarch64__
inline constexpr std::string_view architecture = "arm64";
#else
inline constexpr std::string_view architecture = "x64";
#endif

/// `git` for /usr/bin/git, and on Windows also for Git.exe.
std::string program_name(const std::filesystem::path& program);

/// `git.exe` on Windows, for `git`.
std::filesystem::path program_file(std::filesystem::path program);

/// `Shop.Tests.dll` for the program that starts it.
std::filesystem::path assembly_behind(const std::filesystem::path& program);

/// A list like PATH, with one more entry at its start.
std::string prepended(const std::filesystem::path& entry, std::string_view list);

}  // namespace testtape::os
