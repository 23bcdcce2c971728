#include "cli/reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/outputs.hpp"
#include "cli/providers.hpp"
#include "engine/support/log.hpp"
#include "engine/support/text.hpp"
#include "recorder/intake.hpp"

namespace testtape::cli {
namespace {

/// A build folder holds hundreds of files.
void list_skipped(const std::vector<SkippedFile>& skipped, const Reading::Tell& tell) {
    constexpr std::size_t most_named = 20;
    if (skipped.empty()) return;
    for (const SkippedFile& file : skipped) verbose("skipped {}: {}", file.name, file.reason);
    std::set<std::string_view> distinct;
    for (const SkippedFile& file : skipped) distinct.insert(file_name(file.name));
    std::vector<std::string_view> names(distinct.begin(), distinct.end());
    names.resize(std::min(names.size(), most_named));
    tell(fmt::format("skipped {} of no known kind: {}{}", counted(skipped.size(), "file"),
                     fmt::join(names, ", "), names.size() < distinct.size() ? " and more" : ""));
}

}  // namespace

std::size_t Reading::into(Catalog& sink, const std::filesystem::path& output) const {
    Intake intake(formats(), sink);
    intake.leave_out(output);
    for (const std::string& path : paths) {
        if (!discover || !discover(path, sink)) intake.read(path);
    }
    intake.finish();

    for (const std::string& problem : intake.unreadable()) tell("skipped " + problem);
    for (const Source& source : sink.sources()) {
        if (source.batch == 0) require_apart(output, source.name);
    }
    for (const std::string& file : intake.joined()) require_apart(output, file);
    const bool has_runs = std::ranges::any_of(sink.sources(), holds_runs, &Source::kind);
    const auto& skipped = intake.skipped();
    if (const auto named = std::ranges::find(skipped, true, &SkippedFile::named); named != skipped.end()) {
        const auto what = fmt::format("{}: {}", named->name, named->reason);
        if (has_runs) throw Error(what + ". Leave it out");
        throw NoEvidence(what);
    }
    list_skipped(skipped, tell);
    if (!has_runs)
        throw NoEvidence(fmt::format("there is no evidence of a test run in {}", fmt::join(paths, ", ")));
    return intake.unknown_events();
}

Report Reading::report(Analysis& analysis) const {
    if (const std::size_t unknown = into(analysis); unknown > 0) {
        tell(
            fmt::format("skipped {} from a newer testtape. Upgrade to read them", counted(unknown, "event")));
    }
    Report report = analysis.report();
    for (const std::string& notice : report.notices) tell(notice);
    if (report.runs.empty())
        throw Error(fmt::format("there is no run that this testtape can read in {}", fmt::join(paths, ", ")));
    return report;
}

}  // namespace testtape::cli
