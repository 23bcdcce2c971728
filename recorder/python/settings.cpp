#include "recorder/python/settings.hpp"

#include <fmt/format.h>

#include <limits>
#include <map>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "engine/support/toml_file.hpp"

namespace testtape::python {
namespace {

class SettingsReader {
public:
    explicit SettingsReader(const std::filesystem::path& file) : file_(file) {}

    Settings read() && {
        const toml::node* own = file_.root()["tool"]["testtape"].node();
        if (own == nullptr) return {};
        if (!own->is_table()) throw file_.wrong(*own, "tool.testtape must be a table");
        for (const auto& [name, value] : *own->as_table()) take(name.str(), value);
        return std::move(settings_);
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
            settings_.*texts.at(name) = file_.text(value);
            if (name == "framework" && !is_framework(settings_.framework))
                throw file_.wrong(value, "the framework must be pytest, unittest or django");
        } else if (lists.contains(name)) {
            settings_.*lists.at(name) = file_.texts(value);
        } else if (name == "projects") {
            settings_.projects = file_.texts(value);
        } else if (name == "enabled" || name == "hint") {
            (name == "hint" ? settings_.hint : settings_.enabled) = file_.flag(value);
        } else if (name == "debug-port") {
            const std::int64_t port = value.value_exact<std::int64_t>().value_or(-1);
            if (port < 0 || port > std::numeric_limits<std::uint16_t>::max())
                throw file_.wrong(value, "a port is a number from 0 to 65535");
            settings_.debug_port = static_cast<std::uint16_t>(port);
        } else {
            throw file_.wrong(
                value, fmt::format("there is no setting {}. There are: {}", name,
                                   "cwd, debug-port, django-args, enabled, framework, hint, manage-py, "
                                   "projects, pytest-args, pytest-path, python and unittest-args"));
        }
    }

    TomlFile file_;
    Settings settings_;
};

}  // namespace

Settings settings_in(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "pyproject.toml";
    return contains(contents_if_any(file), "testtape") ? SettingsReader(file).read() : Settings();
}

bool is_framework(const std::string& name) {
    return name == "pytest" || name == "unittest" || name == "django";
}

}  // namespace testtape::python
