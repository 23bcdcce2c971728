#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/values.hpp"

namespace pugi {
class xml_document;  // NOLINT(readability-identifier-naming): the library's name
}

namespace testtape::vstest {

/// With any name after it, the path of that parameter's value.
inline constexpr std::string_view parameter_path = "TestRunParameters.Parameter ";

/// The settings to send with a request. A path is as on the command line: `RunConfiguration.DesignMode`.
class RunSettings {
public:
    /// Starts from a file, or from nothing if the path is empty. Throws Error.
    explicit RunSettings(const std::filesystem::path& file = {});
    RunSettings(const RunSettings&) = delete;
    RunSettings& operator=(const RunSettings&) = delete;
    RunSettings(RunSettings&&) = delete;
    RunSettings& operator=(RunSettings&&) = delete;
    ~RunSettings();

    [[nodiscard]] std::optional<std::string> get(std::string_view path) const;

    /// The value stays text. Throws Error for a path that is not made of XML names.
    void set(std::string_view path, const std::string& value);

    /// Gives values to one of the elements at a path. They have paths from it, in which `@` starts the name
    /// of an attribute. The first is the attribute that tells it from the others; it is added if none has
    /// that.
    void put(std::string_view path, const std::vector<Field>& values);
    /// The values of an attribute of the elements inside one that are not switched off.
    [[nodiscard]] std::vector<std::string> enabled_in(std::string_view path, const char* attribute) const;

    void remove(std::string_view path);

    /// Sets each, or removes it if its value is empty.
    void apply(const std::vector<Field>& settings);

    /// The elements inside one, with their texts. An empty path gives the sections.
    [[nodiscard]] std::vector<Field> values_in(std::string_view path) const;

    [[nodiscard]] std::string xml() const;

private:
    std::unique_ptr<pugi::xml_document> document_;
};

}  // namespace testtape::vstest
