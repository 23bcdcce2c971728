#include "analyzers/nunit/redaction/settings.hpp"

#include "analyzers/nunit/redaction/filters.hpp"
#include "analyzers/platform/redaction/filter_string.hpp"
#include "analyzers/redaction/declarations.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/settings.hpp"
#include "schemas/vstest.hpp"

namespace testtape::nunit {
namespace {

std::optional<std::string> setting_value(std::string_view path, const std::string& value,
                                         redaction::Masks& masks) {
    const std::string_view known = known_setting(path);
    if (known == setting::where) return masked_where(value, masks);
    if (known == setting::filter_string) return platform::masked_filter_string(value, masks);
    if (known == setting::name_separator) return masks.name(value);
    if (known.empty() && redaction::declared(keys::Kind::fact, path, vstest::setting_group) == nullptr)
        return std::nullopt;
    // A value that the adapter cannot read stays one.
    return redaction::is_number(value) ? value : redaction::declared_words(value);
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

}  // namespace testtape::nunit
