#include <fmt/format.h>

#include "analyzers/catalogue.hpp"
#include "analyzers/platform/rules.hpp"
#include "analyzers/verdict.hpp"
#include "engine/support/text.hpp"
#include "replay/platform/miscounts.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

constexpr std::size_t most_cited = 20;

Finding about(const Record& file, const Rule& broken, std::string_view fault, const auto& places) {
    Finding finding{.code = broken,
                    .severity = Severity::warning,
                    .message = fmt::format("{} {}", file_name(file.source.name), fault),
                    .cause = fmt::format("line {}: {}", places.front().line, places.front().text)};
    if (places.size() > 1)
        finding.cause += fmt::format(" (and {})", counted(places.size() - 1, "more place"));
    for (const Stated& place : places) {
        if (finding.evidence.size() < most_cited) finding.evidence.push_back(file.at(place.line, place.text));
    }
    return finding;
}

void sources_agree(const RunSources& sources, Diagnosis& diagnosis) {
    if (sources.conflicts.empty()) return;
    const Evidence& one = sources.conflicts.front().one->evidence;
    const Evidence& other = sources.conflicts.front().other->evidence;
    Finding finding{
        .code = rule::sources_agree,
        .severity = Severity::warning,
        .message = fmt::format("{} and {} disagree", file_name(one.file), file_name(other.file)),
        .cause = fmt::format("the first says that {}, and the second that {}", one.shows, other.shows)};
    for (const Conflict& conflict : sources.conflicts) {
        if (finding.evidence.size() < most_cited)
            finding.evidence.insert(finding.evidence.end(),
                                    {conflict.one->evidence, conflict.other->evidence});
    }
    diagnosis.findings.push_back(std::move(finding));
}

/// Whether nothing tells that the results which a damaged file lost were no failures.
bool loss_may_hide_failure(const ObservedRun& run, const Diagnosis& diagnosis) {
    const RunSources& sources = *run.sources;
    return !sources.is_listing() && !run.shown.reports && !diagnosis.completeness.failed_count &&
           !sources.fact(fact::exit_code).is("0") && !sources.fact(fact::verdict).is("passed") &&
           std::ranges::none_of(diagnosis.findings, fails_beyond_tests);
}

}  // namespace

void check_files(const ObservedRun& run, Diagnosis& diagnosis) {
    for (const Record* file : run.sources->records) {
        if (!file->damage.empty()) {
            diagnosis.findings.push_back(
                about(*file, rule::file_intact, "shows only a part of the run", file->damage));
            if (loss_may_hide_failure(run, diagnosis)) diagnosis.findings.back().severity = Severity::error;
        } else if (!file->blemishes.empty() && file == siblings(*file).front()) {
            diagnosis.findings.push_back(
                about(*file, rule::file_intact, "is damaged, though no result is lost", file->blemishes));
            diagnosis.findings.back().severity = Severity::note;
        }
        if (!is_result_file(*file) || file != siblings(*file).front()) continue;
        if (const auto places = miscounts(siblings(*file)); !places.empty())
            diagnosis.findings.push_back(about(*file, rule::totals_agree, "contradicts itself", places));
    }
    sources_agree(*run.sources, diagnosis);
}

}  // namespace testtape::platform
