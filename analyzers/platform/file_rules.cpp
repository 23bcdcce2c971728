#include <fmt/format.h>

#include "analyzers/platform/rules.hpp"
#include "analyzers/verdict.hpp"
#include "engine/support/text.hpp"
#include "replay/platform/miscounts.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

constexpr std::size_t most_cited = 20;

Finding about(const Witness& file, std::string code, std::string_view fault,
              const std::vector<Stated>& places) {
    Finding finding{.code = std::move(code),
                    .severity = Severity::warning,
                    .message = fmt::format("{} {}", file_name(file.source.name), fault),
                    .cause = fmt::format("line {}: {}", places.front().line, places.front().text)};
    if (places.size() > 1)
        finding.cause += fmt::format(" (and {})", counted(places.size() - 1, "more place"));
    for (const auto& [what, line] : places) {
        if (finding.evidence.size() < most_cited) finding.evidence.push_back(file.at(line, what));
    }
    return finding;
}

void sources_agree(const Account& account, Diagnosis& diagnosis) {
    if (account.conflicts.empty()) return;
    const Evidence& one = account.conflicts.front().one->evidence;
    const Evidence& other = account.conflicts.front().other->evidence;
    Finding finding{
        .code = "sources-agree",
        .severity = Severity::warning,
        .message = fmt::format("{} and {} disagree", file_name(one.file), file_name(other.file)),
        .cause = fmt::format("the first says that {}, and the second that {}", one.shows, other.shows)};
    for (const Conflict& conflict : account.conflicts) {
        if (finding.evidence.size() < most_cited)
            finding.evidence.insert(finding.evidence.end(),
                                    {conflict.one->evidence, conflict.other->evidence});
    }
    diagnosis.findings.push_back(std::move(finding));
}

/// Whether nothing tells that the results which a damaged file lost were no failures.
bool loss_may_hide_failure(const ObservedRun& run, const Diagnosis& diagnosis) {
    const Account& account = *run.account;
    return !account.is_listing() && !run.roster.all_results && !diagnosis.coverage.failed_count &&
           !account.fact(fact::exit_code).is("0") && !account.fact(fact::verdict).is("passed") &&
           std::ranges::none_of(diagnosis.findings, fails_beyond_tests);
}

}  // namespace

void check_files(const ObservedRun& run, Diagnosis& diagnosis) {
    for (const Witness* file : run.account->witnesses) {
        if (!file->damage.empty()) {
            diagnosis.findings.push_back(
                about(*file, "file-intact", "shows only a part of the run", file->damage));
            if (loss_may_hide_failure(run, diagnosis)) diagnosis.findings.back().severity = Severity::error;
        } else if (!file->blemishes.empty() && file == file->siblings.front()) {
            diagnosis.findings.push_back(
                about(*file, "file-intact", "is damaged, though no result is lost", file->blemishes));
            diagnosis.findings.back().severity = Severity::note;
        }
        if (!file->is_result_file() || file != file->siblings.front()) continue;
        if (const auto places = miscounts(file->siblings); !places.empty())
            diagnosis.findings.push_back(about(*file, "totals-agree", "contradicts itself", places));
    }
    sources_agree(*run.account, diagnosis);
}

}  // namespace testtape::platform
