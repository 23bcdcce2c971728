#include "analyzers/nunit/redaction/settings.hpp"

#include "analyzers/nunit/redaction/filters.hpp"
#include "analyzers/platform/redaction/filter_string.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/settings.hpp"
#include "schemas/vstest.hpp"

namespace testtape::nunit {
namespace {

/// Beside those that the model knows.
constexpr std::string_view steering_settings =
    "NUnit.DumpXmlTestDiscovery NUnit.DumpXmlTestResults NUnit.Verbosity NUnit.NumberOfTestWorkers "
    "NUnit.DefaultTimeout NUnit.RandomSeed NUnit.UseNUnitIdforTestCaseId NUnit.MapWarningTo "
    "NUnit.SkipNonTestAssemblies RunConfiguration.MaxCpuCount RunConfiguration.BatchSize "
    "RunConfiguration.TestSessionTimeout RunConfiguration.TreatNoTestsAsError "
    "RunConfiguration.DisableParallelization RunConfiguration.DisableAppDomain";

constexpr std::string_view setting_words =
    "true false Legacy Current Strict Relaxed None Name FullName FullNameSep NUnit MsTest Passed Failed "
    "Skipped";

std::optional<std::string> setting_value(std::string_view path, const std::string& value,
                                         redaction::Masks& masks) {
    const std::string_view known = known_setting(path);
    if (known == setting::where) return masked_where(value, masks);
    if (known == setting::filter_string) return platform::masked_filter_string(value, masks);
    if (known == setting::name_separator) return masks.name(value);
    if (known.empty() && !redaction::is_listed(path, steering_settings)) return std::nullopt;
    // A value that the adapter cannot read stays one.
    return redaction::is_number(value) ? value : redaction::listed_or_other(value, setting_words);
}

}  // namespace

std::optional<EventBody> redacted_setting(const Fact& setting, redaction::Masks& masks) {
    if (auto value = setting_value(setting.name, setting.value, masks)) {
        masks.keep_setting(setting.name);
        return Fact{setting.group, setting.name, std::move(*value)};
    }
    masks.count(redaction::Removal::setting);
    return std::nullopt;
}

std::optional<std::string> masked_package(const Fact& fact) {
    if (fact.group != vstest::package_group ||
        (fact.name != vstest::adapter_package && fact.name != vstest::framework_package))
        return std::nullopt;
    return std::string(redaction::version_in(fact.value));
}

}  // namespace testtape::nunit
