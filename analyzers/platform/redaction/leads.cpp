#include "analyzers/platform/redaction/leads.hpp"

#include <algorithm>
#include <pugixml.hpp>

#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/text.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::platform {
namespace {

void follow_each(std::string_view list, std::string_view separators, const auto& follow) {
    while (!list.empty()) {
        const std::string_view item = list.substr(0, list.find_first_of(separators));
        follow(item);
        list.remove_prefix(std::min(list.size(), item.size() + 1));
    }
}

/// A TRX file has the user as `DOMAIN\user`.
void follow_field(std::string_view name, std::string_view value, redaction::Masks& masks) {
    if (redaction::is_listed(name, "user user-domain machine-name runUser computerName hostname computer")) {
        follow_each(value, "\\@", [&](std::string_view part) { masks.secret(part); });
        masks.secret(value.substr(0, value.find('.')));
    } else if (redaction::is_absolute(value)) {
        masks.secret(value);
    }
}

/// `TestRunParameters.Parameter(name=\"user\", value=\"ann\")`
void follow_command(std::string_view command, redaction::Masks& masks) {
    constexpr std::string_view key = "value=";
    for (auto at = command.find(key); at != npos; at = command.find(key, at + 1)) {
        const std::size_t begin = command.find_first_not_of("\\\"'", at + key.size());
        if (begin != npos) masks.secret(command.substr(begin, command.find_first_of("\"')", begin) - begin));
    }
}

/// `<Parameter name value>` in run settings, `<item key value>` in the engine's, and variables.
class ValueFinder final : public pugi::xml_tree_walker {
public:
    explicit ValueFinder(redaction::Masks& masks) : masks_(&masks) {}

    bool for_each(pugi::xml_node& node) override {
        if (redaction::is_listed(node.name(), "Parameter item"))
            masks_->secret(node.attribute("value").value());
        if (equal_ignoring_case(node.parent().name(), "EnvironmentVariables"))
            masks_->secret(node.text().get());
        return true;
    }

private:
    redaction::Masks* masks_;
};

}  // namespace

void follow_leads(const Fact& fact, redaction::Masks& masks) {
    if (!masks.learning()) return;
    if (fact.name == fact::command_line || fact.group == group::argument)
        return follow_command(fact.value, masks);
    if (fact.name == "TestParameters") {
        follow_each(fact.value, ";",
                    [&](std::string_view pair) { masks.secret(pair.substr(pair.find('=') + 1)); });
    } else if (fact.name.starts_with("TestRunParameters") || contains(fact.name, "EnvironmentVariables")) {
        masks.secret(fact.value);
    }
    follow_field(fact.name, fact.value, masks);
}

void follow_leads(const Payload& payload, redaction::Masks& masks) {
    if (!masks.learning()) return;
    // A TRX file names its run `user@machine 2026-03-01 09:15:02`.
    const bool of_run = !payload.fields.empty() && payload.fields.front() == Field{"", "TestRun"};
    for (const auto& [name, value] : payload.fields) {
        if (of_run && name == "name" && contains(value, "@"))
            follow_field("user", std::string_view(value).substr(0, value.find(' ', value.find('@'))), masks);
        follow_field(name, value, masks);
    }
    if (payload.type != vstest::runsettings_payload && !contains(payload.data, "<item ")) return;
    pugi::xml_document document;
    // What is parsed before an error stays in the document.
    document.load_buffer(payload.data.data(), payload.data.size(), pugi::parse_default, pugi::encoding_utf8);
    ValueFinder finder(masks);
    document.traverse(finder);
}

}  // namespace testtape::platform
