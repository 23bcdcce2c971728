#include "recorder/vstest/parameters.hpp"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/input/lines.hpp"
#include "recorder/secrets/arguments.hpp"
#include "recorder/secrets/variables.hpp"

namespace testtape::vstest {
namespace {

class ParameterFinder final : public pugi::xml_tree_walker {
public:
    bool for_each(pugi::xml_node& node) override {
        if (node.type() != pugi::node_element) return true;
        const std::string_view parent = node.parent().name();
        const pugi::xml_attribute value = attribute_of(node, "value");
        if (equal_ignoring_case(parent, "TestRunParameters")) {
            secrets::note_parameter(attribute_of(node, "name").value(), value.value());
        } else if (equal_ignoring_case(parent, "EnvironmentVariables")) {
            secrets::note_parameter(node.name(), node.text().get());
        } else if (std::string_view(node.name()) != "Where") {
            secrets::note_variable(node.name(), node.text().get());
            if (!value.empty()) secrets::note_variable(attribute_of(node, "name").value(), value.value());
            for (const pugi::xml_attribute other : node.attributes())
                secrets::note_variable(other.name(), other.value());
        }
        return true;
    }

private:
    static pugi::xml_attribute attribute_of(pugi::xml_node node, std::string_view name) {
        return node.find_attribute(
            [&](pugi::xml_attribute each) { return equal_ignoring_case(each.name(), name); });
    }
};

/// The JSON string that `text` starts with; empty if it has no end.
std::string string_at_start(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    const auto value = nlohmann::json::parse(text.substr(0, end + 1), nullptr, false);
    return value.is_string() ? value.get<std::string>() : "";
}

}  // namespace

void note_parameters(std::string_view xml) {
    pugi::xml_document document;
    // What is parsed before an error stays in the document.
    document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
    ParameterFinder finder;
    document.traverse(finder);
}

void note_parameters_in(const std::filesystem::path& file) try {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(file, ignored)) note_parameters(text_of_file(file));
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): the runner says what is wrong with it
}

void LoggedParameters::take(std::string_view line) {
    constexpr std::string_view in_json = R"("RunSettings":")";
    constexpr std::string_view arguments = "Command line arguments: '";
    constexpr std::size_t longest_settings = std::size_t{1} << 24U;
    if (const std::size_t at = line.find(in_json); at != npos)
        return note_parameters(string_at_start(line.substr(at + in_json.size() - 1)));
    if (const std::size_t at = line.find(arguments); at != npos) {
        const std::string_view rest = line.substr(at + arguments.size());
        secrets::note_command_line(rest.substr(0, rest.rfind('\'')));
    }
    const std::size_t start = xml_.empty() ? line.find("<RunSettings") : 0;
    if (start == npos) return;
    xml_.append(line.substr(start)).append("\n");
    if (contains(line, "</RunSettings>") || contains(line, "<RunSettings />") ||
        xml_.size() > longest_settings)
        note_parameters(std::exchange(xml_, ""));
}

}  // namespace testtape::vstest
