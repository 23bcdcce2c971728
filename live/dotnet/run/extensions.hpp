#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "analyzers/dotnet/doctor/request.hpp"
#include "live/dotnet/run/launch.hpp"
#include "recorder/vstest/run_settings.hpp"

// VSTest's loggers and data collectors. A command line has each as in `trx;LogFileName=results.trx`.
namespace testtape::dotnet {

inline constexpr std::string_view coverlet_name = "XPlat Code Coverage";

bool is_named(std::string_view extension, std::string_view name);
/// Empty if it has none.
std::string parameter_of(std::string_view extension, std::string_view name);

// Each of these puts into the settings what vstest.console does for the launch's options.
void add_loggers(const Launch& launch, vstest::RunSettings& settings);
void add_collectors(const Launch& launch, vstest::RunSettings& settings);
void add_blame(const Launch& launch, vstest::RunSettings& settings);

/// After how long in one test the collector of --blame ends a host. Nothing if it never does.
std::optional<TimeLimit> hang_limit_of(const Launch& launch);

/// Whether VSTest has a logger or a collector of this name, or a file beside the assembly or in the launch's
/// folders speaks of one.
bool can_find(std::string_view extension, const Launch& launch);

/// Whether a logger may write for the build server on standard output, as GitHubActions does.
bool has_foreign_logger(const Launch& launch);

/// Where the command line's TRX file for this assembly belongs.
std::filesystem::path trx_file_of(const Launch& launch, const doctor::Request& request);

}  // namespace testtape::dotnet
