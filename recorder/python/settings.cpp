#include "recorder/python/settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <fstream>
#include <limits>
#include <map>
#include <sstream>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape::python {
namespace {

class SettingsReader {
public:
    explicit SettingsReader(std::string file) : file_(std::move(file)) {}

    Settings read(const std::string& text) && try {
        const toml::table document = toml::parse(text);
        const toml::node* own = document["tool"]["testtape"].node();
        if (own == nullptr) return {};
        if (!own->is_table()) throw wrong(*own, "tool.testtape must be a table");
        for (const auto& [name, value] : *own->as_table()) take(name.str(), value);
        return std::move(settings_);
    } catch (const toml::parse_error& error) {
        throw Error(fmt::format("{}:{}: this is not TOML: {}", file_, error.source().begin.line,
                                error.description()));
    }

private:
    void take(std::string_view name, const toml::node& value) {
        static const std::map<std::string_view, std::string Settings::*> texts = {
            {"framework", &Settings::framework},
            {"python", &Settings::python},
            {"pytest-path", &Settings::pytest_path},
            {"manage-py", &Settings::manage_py},
            {"cwd", &Settings::cwd}};
        static const std::map<std::string_view, std::vector<std::string> Settings::*> lists = {
            {"pytest-args", &Settings::pytest_args},
            {"unittest-args", &Settings::unittest_args},
            {"django-args", &Settings::django_args}};
        if (texts.contains(name)) {
            settings_.*texts.at(name) = text_of(value);
            if (name == "framework" && !is_framework(settings_.framework))
                throw wrong(value, "the framework must be pytest, unittest or django");
        } else if (lists.contains(name)) {
            settings_.*lists.at(name) = list_of(value);
        } else if (name == "projects") {
            settings_.projects = list_of(value);
        } else if (name == "enabled" || name == "hint") {
            if (!value.is_boolean()) throw wrong(value, "this must be true or false");
            (name == "hint" ? settings_.hint : settings_.enabled) = value.as_boolean()->get();
        } else if (name == "debug-port") {
            const std::int64_t port = value.value_exact<std::int64_t>().value_or(-1);
            if (port < 0 || port > std::numeric_limits<std::uint16_t>::max())
                throw wrong(value, "a port is a number from 0 to 65535");
            settings_.debug_port = static_cast<std::uint16_t>(port);
        } else {
            throw wrong(value,
                        fmt::format("there is no setting {}. There are: {}", name,
                                    "cwd, debug-port, django-args, enabled, framework, hint, manage-py, "
                                    "projects, pytest-args, pytest-path, python and unittest-args"));
        }
    }

    [[nodiscard]] std::string text_of(const toml::node& node) const {
        if (!node.is_string()) throw wrong(node, "this must be a string, in quotes");
        return node.as_string()->get();
    }

    [[nodiscard]] std::vector<std::string> list_of(const toml::node& node) const {
        if (!node.is_array()) throw wrong(node, "this must be a list of strings");
        std::vector<std::string> all;
        for (const toml::node& item : *node.as_array()) all.push_back(text_of(item));
        return all;
    }

    [[nodiscard]] Error wrong(const toml::node& node, std::string_view what) const {
        return Error(fmt::format("{}:{}: {}", file_, node.source().begin.line, what));
    }

    std::string file_;
    Settings settings_;
};

}  // namespace

Settings settings_in(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "pyproject.toml";
    const std::string text = content_of(file);
    return contains(text, "testtape") ? SettingsReader(file.string()).read(text) : Settings();
}

bool is_framework(const std::string& name) {
    return name == "pytest" || name == "unittest" || name == "django";
}

std::string content_of(const std::filesystem::path& file) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) return "";
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return std::move(text).str();
}

}  // namespace testtape::python
