#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace testtape::dotnet {

/// Gives each text of MSBuild's binary log once: the names and values of properties, items, tasks and their
/// parameters, and the paths of imports. Returns false unless the log is whole, and from SDK 8.0.200 or
/// later.
bool read_log_texts(const std::filesystem::path& log, const std::function<void(std::string_view)>& take);

}  // namespace testtape::dotnet
