#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "live/readers.hpp"

// History reads many runs, so it holds as few of them in memory at once as it can.

namespace testtape {

/// The files in and below a folder, each with a stamp that changes when it does. Drafts start with a dot.
std::map<std::string, std::string> stamps_below(const std::filesystem::path& folder);

/// Nothing for a damaged file, which is named, or for one that has just been removed.
std::optional<Report> report_or_skip(const Readers& readers, const std::filesystem::path& file);

/// One report for each file, or with an empty `file` one for all, if some may be about one run together.
/// Throws as Readers::report_on does.
void for_each_report(const Readers& readers, const std::vector<std::string>& inputs,
                     const std::function<void(const std::string& file, const Report& report)>& take);

}  // namespace testtape
