#include "cli/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/console.hpp"
#include "cli/providers.hpp"
#include "engine/support/text.hpp"
#include "recorder/intake.hpp"

namespace testtape::cli {
namespace {

/// A build folder holds hundreds of files.
void list_skipped(const std::vector<SkippedFile>& skipped) {
    constexpr std::size_t most_named = 20;
    if (skipped.empty()) return;
    std::set<std::string_view> distinct;
    for (const SkippedFile& file : skipped) distinct.insert(file_name(file.name));
    std::vector<std::string_view> names(distinct.begin(), distinct.end());
    names.resize(std::min(names.size(), most_named));
    tell(fmt::format("skipped {} of no known kind: {}{}", counted(skipped.size(), "file"),
                     fmt::join(names, ", "), names.size() < distinct.size() ? " and more" : ""));
}

}  // namespace

void Inputs::declare(Arguments& arguments) {
    arguments.required(
        "INPUT", paths_,
        "Dumps, runsettings, tapes, folders, or zip, gz and zst archives; - is standard input");
}

std::size_t Inputs::read_into(Catalog& sink, const std::filesystem::path& output) const {
    Intake intake(formats(), sink);
    intake.leave_out(output);
    for (const std::string& path : paths_) intake.read(path);

    const bool has_runs = std::ranges::any_of(sink.sources(), holds_runs, &Source::kind);
    const auto& skipped = intake.skipped();
    if (const auto named = std::ranges::find(skipped, true, &SkippedFile::named); named != skipped.end()) {
        const auto what = fmt::format("{}: {}", named->name, named->reason);
        if (has_runs) throw Error(what + ". Leave it out");
        throw NoEvidence(what);
    }
    list_skipped(skipped);
    if (!has_runs) throw NoEvidence(fmt::format("there is no dump or tape in {}", fmt::join(paths_, ", ")));
    return intake.unknown_events();
}

Report Inputs::report(Analysis& analysis) const {
    if (const std::size_t unknown = read_into(analysis); unknown > 0) {
        tell(
            fmt::format("skipped {} from a newer testtape. Upgrade to read them", counted(unknown, "event")));
    }
    Report report = analysis.report();
    for (const std::string& notice : report.notices) tell(notice);
    if (report.runs.empty())
        throw Error(
            fmt::format("there is no run that this testtape can read in {}", fmt::join(paths_, ", ")));
    return report;
}

Report Inputs::report() const {
    Analysis analysis(analyzers());
    return report(analysis);
}

void Inputs::protect(const std::filesystem::path& output) const {
    for (const std::string& path : paths_) {
        std::error_code ignored;
        if (std::filesystem::equivalent(path, output, ignored)) {
            throw Error(fmt::format("{}: it is an input, and will not be replaced. Name another file",
                                    output.string()));
        }
    }
}

}  // namespace testtape::cli
