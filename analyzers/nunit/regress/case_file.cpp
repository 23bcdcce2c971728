#include "analyzers/nunit/regress/case_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "engine/support/toml_file.hpp"

namespace testtape::nunit {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_below(const fs::path& folder, bool (*wanted)(const fs::path&)) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (wanted(entry->path())) files.push_back(entry->path());
    }
    if (error) throw Error(fmt::format("{}: cannot be listed: {}", folder.string(), error.message()));
    std::ranges::sort(files);
    return files;
}

bool is_case(const fs::path& file) {
    return file.filename() == "case.toml" || file.filename().string().ends_with(".case.toml");
}

class CaseReader {
public:
    explicit CaseReader(const fs::path& file) : toml_(file), case_{.file = file} {}

    CaseFile read() && {
        for (const auto& [key, value] : toml_.root()) take(key.str(), value);
        if (case_.inputs.empty()) case_.inputs = {case_.file.parent_path() / "."};
        return std::move(case_);
    }

private:
    [[nodiscard]] std::vector<fs::path> paths(const toml::node& node) const {
        std::vector<fs::path> all;
        for (const std::string& path : toml_.texts(node))
            all.push_back((case_.file.parent_path() / path).lexically_normal());
        return all;
    }

    template <class Parse>
    auto parsed(const toml::node& node, const Parse& parse) const {
        const std::string value = toml_.text(node);
        try {
            return parse(value);
        } catch (const Error& error) {
            throw toml_.wrong(node, error.what());
        }
    }

    void take(std::string_view key, const toml::node& value) {
        Changes& request = case_.request;
        if (key == "inputs") {
            case_.inputs = paths(value);
        } else if (key == "sources") {
            take_sources(value);
        } else if (key == "adapter") {
            case_.adapter = toml_.text(value);
            request.adapter = parsed(value, adapter_named);
        } else if (key == "framework") {
            case_.framework = toml_.text(value);
            request.framework = parsed(value, version_named);
        } else if (key == "platform") {
            request.testing_platform = parsed(value, is_testing_platform);
        } else if (key == "filter") {
            request.filter = parsed(value, filter_named);
        } else if (key == "select") {
            request.selected = toml_.texts(value);
        } else if (key == "settings") {
            take_settings("", value);
        } else if (key == "expect") {
            for (const auto& [name, list] : toml_.table(value)) take_expectation(name.str(), list);
        } else if (key != "shows") {
            throw toml_.wrong(value,
                              fmt::format("a case has no key {}. It has shows, inputs, sources, adapter, "
                                          "framework, platform, filter, select, settings and expect",
                                          key));
        }
    }

    void take_sources(const toml::node& node) {
        for (const fs::path& path : paths(node)) {
            std::error_code ignored;
            const auto files =
                fs::is_directory(path, ignored)
                    ? files_below(path, [](const fs::path& f) { return f.extension() == ".cs"; })
                    : std::vector{path};
            case_.sources.insert(case_.sources.end(), files.begin(), files.end());
        }
    }

    /// `NUnit.Where = "..."` is a table in a table to TOML.
    void take_settings(const std::string& path, const toml::node& node) {
        if (node.is_table() || path.empty()) {
            for (const auto& [key, value] : toml_.table(node))
                take_settings(fmt::format("{}{}{}", path, path.empty() ? "" : ".", key.str()), value);
            return;
        }
        std::string value;
        if (node.is_boolean()) value = fmt::to_string(node.as_boolean()->get());
        if (node.is_integer()) value = fmt::to_string(node.as_integer()->get());
        const std::string pair = fmt::format("{}={}", path, value.empty() ? toml_.text(node) : value);
        try {
            case_.request.values.push_back(setting_named(pair));
        } catch (const Error& error) {
            throw toml_.wrong(node, error.what());
        }
    }

    void take_expectation(std::string_view key, const toml::node& list) {
        auto& [executed, unreported, findings, says] = case_.expect;
        for (const auto& [name, member] : {std::pair("executed", &executed),
                                           {"unreported", &unreported},
                                           {"findings", &findings},
                                           {"says", &says}}) {
            if (key == name) return static_cast<void>(std::ranges::sort(member->emplace(toml_.texts(list))));
        }
        throw toml_.wrong(
            list, fmt::format("[expect] has no key {}. It has executed, unreported, findings and says", key));
    }

    TomlFile toml_;
    CaseFile case_;
};

std::string as_toml(const std::string& text) {
    std::ostringstream item;
    item << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return item.str();
}

std::string as_toml(std::string_view key, const Expectation::Names& names) {
    if (!names) return {};
    std::vector<std::string> items;
    for (const std::string& name : *names) items.push_back(as_toml(name));
    const std::string one_line = fmt::format("{} = [{}]\n", key, fmt::join(items, ", "));
    return one_line.size() <= 100 ? one_line
                                  : fmt::format("{} = [\n    {},\n]\n", key, fmt::join(items, ",\n    "));
}

std::string as_toml(const Expectation& expect) {
    return "[expect]\n" + as_toml("findings", expect.findings) + as_toml("says", expect.says) +
           as_toml("executed", expect.executed) + as_toml("unreported", expect.unreported);
}

}  // namespace

std::vector<fs::path> find_cases(const fs::path& folder) {
    std::error_code ignored;
    const auto cases =
        fs::is_regular_file(folder, ignored) ? std::vector{folder} : files_below(folder, is_case);
    if (cases.empty())
        throw Error(
            fmt::format("{}: it has no case.toml. A case is a dump or a tape with such a file beside it, "
                        "which may start empty",
                        folder.string()));
    return cases;
}

CaseFile read_case(const fs::path& file) { return CaseReader(file).read(); }

std::string updated_case(const CaseFile& held, const Expectation& actual) {
    std::string text = contents_of(held.file);
    const TomlFile file(held.file);
    const toml::table& document = file.root();
    if (const toml::node* expect = document.get("expect")) {
        const auto line = expect->source().begin.line;
        if (std::ranges::any_of(document,
                                [&](const auto& entry) { return entry.second.source().begin.line > line; })) {
            throw Error(
                fmt::format("{}:{}: put [expect] last, so that it can be updated", held.file.string(), line));
        }
        std::size_t start = 0;
        for (auto n = line; n > 1; --n) start = text.find('\n', start) + 1;
        text.resize(start);
    } else if (!text.empty()) {
        text += text.ends_with('\n') ? "\n" : "\n\n";
    }
    return text + as_toml(Expectation{actual.executed, actual.unreported, actual.findings, held.expect.says});
}

std::string case_text(const std::string& shows, const std::vector<std::string>& inputs,
                      const std::vector<std::string>& sources, const Request& request,
                      const Expectation& expect) {
    std::string text = fmt::format("shows = {}\n{}{}adapter = \"{}\"\nframework = \"{}\"\n", as_toml(shows),
                                   as_toml("inputs", inputs), as_toml("sources", sources),
                                   request.adapter->version.text(), request.framework.version.text());
    if (request.testing_platform) text += "platform = \"mtp\"\n";
    if (request.filter) text += fmt::format("filter = {}\n", as_toml(*request.filter));
    text += as_toml("select", request.selected);
    for (const auto& [path, value] : request.settings.values)
        text += fmt::format("settings.{} = {}\n", path, as_toml(value.text));
    return text + "\n" + as_toml(expect);
}

}  // namespace testtape::nunit
