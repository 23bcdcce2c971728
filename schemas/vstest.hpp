#pragma once

#include <string_view>

/// The words that the VSTest platform's files put into neutral events. They are stored in tapes.
namespace testtape::vstest {

inline constexpr std::string_view provider_id = "vstest";
inline constexpr std::string_view runsettings_kind = "runsettings";

/// Fact::group of a setting. Its name is its path below the root, as in `RunConfiguration.DesignMode`.
inline constexpr std::string_view setting_group = "setting";

/// Fact::group of a NuGet package of the test assembly. The name is the package's, the value its version.
inline constexpr std::string_view package_group = "package";
inline constexpr std::string_view adapter_package = "NUnit3TestAdapter";
inline constexpr std::string_view framework_package = "NUnit";

/// Source::kind of the test cases that the platform found in an assembly, and the Subject::role of that.
inline constexpr std::string_view discovery_kind = "vstest-discovery";
inline constexpr std::string_view assembly_role = "assembly";

/// Among Test::properties, whatever the framework calls a category.
inline constexpr std::string_view category_property = "Category";

/// Payload::type of such a test case, at version 1, and its field with the adapter's URI.
inline constexpr std::string_view test_case_payload = "vstest/test-case";
inline constexpr std::string_view executor_field = "executor";

/// Payload::type of the whole text of a runsettings file, at version 1.
inline constexpr std::string_view runsettings_payload = "vstest/runsettings";

}  // namespace testtape::vstest
