#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace testtape::doctor {

/// The sets of options that test applications have. They are bits.
namespace dialect {
inline constexpr unsigned mstest = 1;
inline constexpr unsigned nunit = 2;
inline constexpr unsigned xunit3 = 4;  ///< Up to version 3 of the package xunit.v3.
inline constexpr unsigned xunit4 = 8;
inline constexpr unsigned tunit = 16;
inline constexpr unsigned xunit = xunit3 | xunit4;
inline constexpr unsigned all = 31;
}  // namespace dialect

/// Whose an option is.
enum class Home : std::uint8_t {
    unknown,
    build,        ///< Both modes of `dotnet test` have it.
    old_build,    ///< Only its VSTest mode has it, for the build.
    new_build,    ///< Only its mode for Microsoft.Testing.Platform has it.
    vstest,       ///< VSTest's. Some applications have it too.
    application,  ///< Of a test application.
};

struct KnownOption {
    enum class Values : std::uint8_t { none, one, many };

    std::string_view name;  ///< With a last dash, it stands for all that start so.
    std::string_view alias;
    Values values = Values::many;
    Home home = Home::unknown;
    unsigned takers = 0;       ///< The dialects that have it,
    std::string_view package;  ///< if the project has this extension.
    /// What `dotnet test` makes of it: switches for MSBuild, with `{}` for the value; or else the property
    /// that gets the value, and after a blank one that it turns on.
    std::string_view meaning;
    std::string_view help;  ///< For those that the help of `run` shows.
};

/// The meaning of a switch of MSBuild's own.
inline constexpr std::string_view as_typed = "-";

std::span<const KnownOption> known_options();

/// An option with its values, or else a word by itself, which has no name.
struct Option {
    std::string name;  ///< The long one.
    std::vector<std::string> values;
    std::vector<std::string> words;  ///< As they were typed.
    bool after_dashes = false;

    static Option of(std::string name, std::vector<std::string> values = {});

    [[nodiscard]] const KnownOption& known() const;
    [[nodiscard]] std::string value() const { return values.empty() ? "" : values.front(); }
    [[nodiscard]] bool is_filter() const;
    /// As in `-- NUnit.DefaultTimeout=500`.
    [[nodiscard]] bool is_setting() const;
};

/// Moves past an option and its values, or else past one word.
Option take_option(std::span<const std::string>& words);

/// A command that runs .NET tests.
struct Request {
    std::vector<std::string> start = {"dotnet", "test"};
    std::string verb = "test";  ///< As setup::fact::verb has it.
    std::vector<Option> options;

    /// The first word is the program.
    static Request parse(std::span<const std::string> words);

    /// Null if there is none.
    [[nodiscard]] const Option* find(std::string_view name) const;
    [[nodiscard]] std::string value(std::string_view name) const;

    /// The project, solution, folder or assembly that it names; empty if it names none.
    [[nodiscard]] std::string target() const;

    [[nodiscard]] Request without(std::string_view name) const;
    [[nodiscard]] Request with(const Option& option) const;

    /// For a POSIX shell.
    [[nodiscard]] std::string text() const;
};

/// Whether it is named as a project or a solution is.
bool is_project_name(std::string_view word);

}  // namespace testtape::doctor
