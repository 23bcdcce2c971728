#include "recorder/vstest/run_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>
#include <sstream>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/input/lines.hpp"
#include "recorder/vstest/settings_xml.hpp"

namespace testtape::vstest {
namespace {

namespace fs = std::filesystem;

constexpr const char* root_name = "RunSettings";

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char next : text) {
        if (next == separator) {
            parts.emplace_back();
        } else {
            parts.back() += next;
        }
    }
    return parts;
}

bool is_name(std::string_view name) {
    const auto may_follow = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
    return !name.empty() && (std::isalpha(static_cast<unsigned char>(name[0])) != 0 || name[0] == '_') &&
           std::ranges::all_of(name, may_follow);
}

pugi::xml_node find(const pugi::xml_document& document, std::string_view path) {
    pugi::xml_node node = document.document_element();
    for (const std::string& name : split(path, '.')) node = node.child(name.c_str());
    return node;
}

[[noreturn]] void refuse_name(std::string_view path) {
    throw Error(fmt::format("{}: this is no setting's name. Write it as Section.Key", path));
}

/// The element at a path from this one, which is made if need be.
pugi::xml_node made(pugi::xml_node node, std::string_view path) {
    const std::vector<std::string> names = split(path, '.');
    if (names.size() >= settings_depth_limit || !std::ranges::all_of(names, is_name)) refuse_name(path);
    for (const std::string& name : names) {
        const pugi::xml_node child = node.child(name.c_str());
        node = child.empty() ? node.append_child(name.c_str()) : child;
    }
    return node;
}

void set_text(pugi::xml_node from, std::string_view path, const std::string& value) {
    pugi::xml_node node = made(from, path);
    node.remove_children();
    node.text().set(value.c_str());
}

}  // namespace

RunSettings::RunSettings(const fs::path& file) : document_(std::make_unique<pugi::xml_document>()) {
    if (file.empty()) {
        document_->append_child(root_name);
        return;
    }
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) {
        throw Error(fmt::format("{}: there is no such runsettings file", file.string()));
    }
    try {
        *document_ = parse_runsettings(text_of_file(file), 1);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", file.string(), error.what()));
    }

    // The platform gets only the text, and so cannot know what a relative path starts from.
    constexpr std::string_view adapter_paths = "RunConfiguration.TestAdaptersPaths";
    if (const auto paths = get(adapter_paths)) {
        std::vector<std::string> folders = split(*paths, ';');
        std::erase(folders, "");
        for (std::string& folder : folders) {
            if (!folder.starts_with('%')) folder = (fs::absolute(file).parent_path() / folder).string();
        }
        set(adapter_paths, fmt::format("{}", fmt::join(folders, ";")));
    }
    constexpr std::string_view results = "RunConfiguration.ResultsDirectory";
    if (const auto folder = get(results); folder && !folder->starts_with('%'))
        set(results,
            (fs::absolute(file).parent_path() / replaced(*folder, "\\", "/")).lexically_normal().string());
}

RunSettings::~RunSettings() = default;

std::optional<std::string> RunSettings::get(std::string_view path) const {
    const std::string_view value = trim(find(*document_, path).text().get());
    if (value.empty()) return std::nullopt;
    return std::string(value);
}

void RunSettings::set(std::string_view path, const std::string& value) {
    if (path.starts_with(parameter_path))
        return put(trim(parameter_path),
                   {{"@name", std::string(path.substr(parameter_path.size()))}, {"@value", value}});
    if (!contains(path, ".")) refuse_name(path);
    set_text(document_->document_element(), path, value);
}

void RunSettings::put(std::string_view path, const std::vector<Field>& values) {
    const std::size_t dot = path.rfind('.');
    const std::string name(path.substr(dot + 1));
    pugi::xml_node parent = made(document_->document_element(), path.substr(0, dot));
    pugi::xml_node element = parent.find_child([&](pugi::xml_node child) {
        return equal_ignoring_case(child.attribute(values.front().name.substr(1).c_str()).value(),
                                   values.front().value);
    });
    if (element.empty()) element = parent.append_child(name.c_str());
    for (const auto& [inner, value] : values) {
        const std::size_t at = inner.find('@');
        if (at == npos) {
            set_text(element, inner, value);
            continue;
        }
        pugi::xml_node owner = at == 0 ? element : made(element, inner.substr(0, at));
        const std::string attribute = inner.substr(at + 1);
        owner.remove_attribute(attribute.c_str());
        owner.append_attribute(attribute.c_str()).set_value(value.c_str());
    }
}

std::vector<std::string> RunSettings::enabled_in(std::string_view path, const char* attribute) const {
    std::vector<std::string> values;
    for (const pugi::xml_node child : find(*document_, path).children()) {
        if (child.type() == pugi::node_element &&
            !equal_ignoring_case(child.attribute("enabled").value(), "false"))
            values.emplace_back(child.attribute(attribute).value());
    }
    return values;
}

void RunSettings::remove(std::string_view path) {
    for (auto node = find(*document_, path); !node.empty(); node = find(*document_, path)) {
        node.parent().remove_child(node);
    }
}

void RunSettings::apply(const std::vector<Field>& settings) {
    for (const auto& [path, value] : settings)
        value.empty() && !path.starts_with(parameter_path) ? remove(path) : set(path, value);
}

std::vector<Field> RunSettings::values_in(std::string_view path) const {
    std::vector<Field> values;
    for (const pugi::xml_node child :
         (path.empty() ? document_->document_element() : find(*document_, path)).children())
        values.push_back({child.name(), child.text().get()});
    return values;
}

std::string RunSettings::xml() const {
    std::ostringstream text;
    document_->document_element().print(text, "  ");
    return text.str();
}

}  // namespace testtape::vstest
