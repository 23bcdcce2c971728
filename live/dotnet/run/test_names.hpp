#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "engine/support/text.hpp"
#include "recorder/mtp/node.hpp"

namespace testtape::dotnet {

/// The classes, methods and traits of a test application's tests. In a run it gives only ids and display
/// names.
class TestNames {
public:
    TestNames() = default;
    explicit TestNames(std::span<const mtp::Node> listing);

    /// Those that were saved for this generation, if any.
    static std::optional<TestNames> saved_in(const std::filesystem::path& file,
                                             const std::string& generation);

    /// Keeps no argument of a test, which could be a secret. Throws Error.
    void save(const std::filesystem::path& file, const std::string& generation) const;

    /// Adds what is known of it.
    void complete(mtp::Node& node) const;

    /// Of its test case, which may have rows by other names.
    [[nodiscard]] std::string case_name_of(const mtp::Node& node) const;

private:
    TextMap<mtp::Node> by_uid_;
};

}  // namespace testtape::dotnet
