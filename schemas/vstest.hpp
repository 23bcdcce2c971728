#pragma once

#include <string_view>

#include "schemas/keys.hpp"

/// The words that the VSTest platform's files put into neutral events. They are stored in tapes.
namespace testtape::vstest {

inline constexpr std::string_view provider_id = keys::provider<"vstest", "record">;
inline constexpr std::string_view runsettings_kind = keys::source<"runsettings", ".runsettings">;

/// Fact::group of a setting. Its name is its path below the root, as in `RunConfiguration.DesignMode`.
inline constexpr std::string_view setting_group = "setting";

/// Fact::group of a NuGet package of the test assembly. The name is the package's, the value its version.
inline constexpr std::string_view package_group = "package";
inline constexpr std::string_view adapter_package =
    keys::fact<package_group, "NUnit3TestAdapter", Keep::version>;
inline constexpr std::string_view framework_package = keys::fact<package_group, "NUnit", Keep::version>;

/// Source::kind of the test cases that the platform found in an assembly, and the Subject::role of that.
inline constexpr std::string_view discovery_kind = keys::source<"vstest-discovery", " (discovery)">;
inline constexpr std::string_view assembly_role = keys::word<"assembly">;

/// Among Test::properties, whatever the framework calls a category.
inline constexpr std::string_view category_property = "Category";

/// Payload::type of such a test case, at version 1, and its field with the adapter's URI.
inline constexpr std::string_view test_case_payload = keys::payload<"vstest/test-case", Keep::nothing>;
inline constexpr std::string_view executor_field = keys::field<"executor", Keep::nothing>;

/// Payload::type of the whole text of a runsettings file, at version 1.
inline constexpr std::string_view runsettings_payload = keys::payload<"vstest/runsettings", Keep::key>;

/// The settings that steer a run by a flag or a number, beside those that the model of the adapter knows.
inline constexpr std::string_view steering_settings = keys::fact<
    setting_group,
    "NUnit.DumpXmlTestDiscovery NUnit.DumpXmlTestResults NUnit.Verbosity NUnit.NumberOfTestWorkers "
    "NUnit.DefaultTimeout NUnit.RandomSeed NUnit.UseNUnitIdforTestCaseId NUnit.MapWarningTo "
    "NUnit.SkipNonTestAssemblies RunConfiguration.MaxCpuCount RunConfiguration.BatchSize "
    "RunConfiguration.TestSessionTimeout RunConfiguration.TreatNoTestsAsError "
    "RunConfiguration.DisableParallelization RunConfiguration.DisableAppDomain",
    Keep::words>;
inline constexpr std::string_view setting_values =
    keys::word<"true false Legacy Current Strict Relaxed None Name FullName FullNameSep NUnit MsTest">;

}  // namespace testtape::vstest
