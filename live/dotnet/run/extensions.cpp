#include "live/dotnet/run/extensions.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <span>
#include <string>
#include <vector>

#include "engine/support/slices.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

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
