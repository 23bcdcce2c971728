#include "live/dotnet/run/extensions.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <ctime>
#include <span>
#include <string>
#include <vector>

#include "engine/support/files.hpp"
#include "engine/support/slices.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view coverlet_file = "coverlet.collector.dll";
constexpr std::string_view logger_path = "LoggerRunSettings.Loggers.Logger";
constexpr std::string_view collector_path = "DataCollectionRunSettings.DataCollectors.DataCollector";

std::vector<std::string> parts_of_extension(std::string_view extension) {
    return lines_of(replaced(extension, ";", "\n"));
}

void add_extension(std::string_view path, std::string_view extension, vstest::RunSettings& settings) {
    const std::vector<std::string> parts = parts_of_extension(extension);
    if (parts.empty()) return;
    std::vector<Field> values = {{contains(parts.front(), "://") ? "@uri" : "@friendlyName", parts.front()},
                                 {"@enabled", "true"}};
    for (const std::string& part : std::span(parts).subspan(1))
        values.push_back(
            {fmt::format("Configuration.{}", trim(before(part, "="))), std::string(after(part, "="))});
    settings.put(path, values);
}

/// It saves the hits when the session ends, which a host that is ended might not.
void add_coverlet_to_host(const Launch& launch, vstest::RunSettings& settings) {
    fs::path file = coverlet_file;
    for (const fs::path& folder : launch.extension_folders) {
        if (fs::exists(folder / coverlet_file)) file = folder / coverlet_file;
    }
    settings.put("InProcDataCollectionRunSettings.InProcDataCollectors.InProcDataCollector",
                 {{"@friendlyName", std::string(coverlet_name)},
                  {"@assemblyQualifiedName",
                   "Coverlet.Collector.DataCollection.CoverletInProcDataCollector, coverlet.collector, "
                   "Version=1.0.0.0, Culture=neutral, PublicKeyToken=null"},
                  {"@codebase", file.string()},
                  {"@enabled", "true"}});
}

}  // namespace

bool is_named(std::string_view extension, std::string_view name) {
    return equal_ignoring_case(trim(before(extension, ";")), name);
}

std::string parameter_of(std::string_view extension, std::string_view name) {
    for (const std::string& part : parts_of_extension(extension)) {
        if (equal_ignoring_case(trim(before(part, "=")), name)) return std::string(after(part, "="));
    }
    return "";
}

void add_loggers(const Launch& launch, vstest::RunSettings& settings) {
    for (const std::string& logger : launch.loggers) add_extension(logger_path, logger, settings);
    if (has_foreign_logger(launch))
        settings.put(logger_path, {{"@friendlyName", "console"}, {"@enabled", "false"}});
}

void add_collectors(const Launch& launch, vstest::RunSettings& settings) {
    for (const std::string& collector : launch.collectors) {
        add_extension(collector_path, collector, settings);
        if (is_named(collector, coverlet_name)) add_coverlet_to_host(launch, settings);
    }
}

void add_blame(const Launch& launch, vstest::RunSettings& settings) {
    if (!launch.blame) return;
    std::vector<Field> values = {{"@friendlyName", "blame"},
                                 {"@enabled", "true"},
                                 {"Configuration.ResultsDirectory", launch.results_folder.string()}};
    for (const auto& [path, value] : *launch.blame) values.push_back({"Configuration." + path, value});
    settings.put(collector_path, values);
}

std::optional<TimeLimit> hang_limit_of(const Launch& launch) {
    for (const auto& [path, value] : launch.blame.value_or(std::vector<Field>())) {
        if (!path.ends_with("@TestTimeout")) continue;
        double number = 0;
        const std::string unit =
            upper_cased(trim(std::from_chars(value.data(), value.data() + value.size(), number).ptr));
        const bool is_least = unit.empty() || unit.starts_with("MS") || unit.starts_with("MIL");
        const double seconds = is_least         ? 0.001
                               : unit[0] == 'S' ? 1
                               : unit[0] == 'M' ? 60
                               : unit[0] == 'H' ? 3600
                                                : 86'400;
        if (number > 0 && number * seconds < 1e9)
            return std::chrono::round<TimeLimit>(std::chrono::duration<double>(number * seconds));
    }
    return std::nullopt;
}

bool can_find(std::string_view extension, const Launch& launch) {
    const std::string name = upper_cased(trim(before(extension, ";")));
    if (is_one_of(name, {"TRX", "HTML", "BLAME", "CODE COVERAGE", "EVENT LOG"}) ||
        contains(name, "://MICROSOFT/"))
        return true;
    // An attribute has the name, after its length.
    const std::string stored = static_cast<char>(name.size()) + name;
    const auto is_same = [](unsigned char byte, char upper) {
        return std::toupper(byte) == static_cast<unsigned char>(upper);
    };
    const auto has_it = [&](const fs::directory_entry& entry) {
        const auto ends_so = [&](const char* end) { return ends_ignoring_case(entry.path().string(), end); };
        if (std::ranges::none_of(std::array{"TestLogger.dll", "TestAdapter.dll", "Collector.dll"}, ends_so))
            return false;
        const std::string bytes = contents_of(entry.path());
        return !std::ranges::search(bytes, stored, is_same).empty();
    };
    std::error_code ignored;
    return std::ranges::any_of(fs::directory_iterator(launch.assembly.parent_path(), ignored), has_it) ||
           std::ranges::any_of(launch.extension_folders, [&](const fs::path& folder) {
               return std::ranges::any_of(fs::recursive_directory_iterator(folder, ignored), has_it);
           });
}

bool has_foreign_logger(const Launch& launch) {
    return std::ranges::any_of(launch.loggers, [](const std::string& logger) {
        return !is_named(logger, "trx") && !is_named(logger, "html") && !is_named(logger, "console");
    });
}

fs::path trx_file_of(const Launch& launch, const doctor::Request& request) {
    std::string name;
    std::string prefix = launch.assembly.stem().string();
    for (const doctor::Option& option : request.options) {
        if (option.name.ends_with("-trx-filename")) name = option.value();
        if (option.name != "--logger" || !is_named(option.value(), "trx")) continue;
        name = parameter_of(option.value(), "LogFileName");
        if (std::string own = parameter_of(option.value(), "LogFilePrefix"); !own.empty())
            prefix = std::move(own);
    }
    if (name.empty())
        name = fmt::format("{}_{{tfm}}_{:%Y%m%d%H%M%S}.trx", prefix, fmt::localtime(std::time(nullptr)));
    return launch.results_folder / replaced(replaced(name, "{asm}", launch.assembly.stem().string()), "{tfm}",
                                            launch.target_framework);
}

}  // namespace testtape::dotnet
