#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace testtape::dotnet {

/// As .NET splits the arguments of a process that it starts, on every system.
std::vector<std::string> split_arguments(std::string_view text);

/// Each `@FILE` gives way to the words in that file.
std::vector<std::string> with_response_files(std::span<const std::string> words);

/// The command line of a test application. Options are named without their dashes.
class ApplicationOptions {
public:
    ApplicationOptions() = default;
    explicit ApplicationOptions(const std::vector<std::string>& words);

    /// Its first value, which is empty for a switch.
    [[nodiscard]] std::optional<std::string> value_of(std::string_view name) const;
    std::optional<std::string> take(std::string_view name);

    /// Removes these, and those whose names go on from one with a dash, as `report-trx` from `report`.
    void drop(std::initializer_list<std::string_view> families);

    /// Takes the place of an option of that name.
    void set(std::string_view name, std::string value);

    /// These take the place of those of their names.
    void lay_over(const ApplicationOptions& given);
    [[nodiscard]] std::vector<std::string> words() const;

private:
    struct Option {
        std::string name;
        std::vector<std::string> words;  ///< As they were given, with the name.
    };

    std::vector<Option> options_;
};

}  // namespace testtape::dotnet
