#include "live/nunit/live_case.hpp"

#include <fmt/format.h>

#include "analyzers/nunit/analyzer.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

using nunit::CaseVerdict;
using enum CaseVerdict::Kind;

std::string obstacle(const nunit::CaseFile& held, const std::vector<nunit::Study>& own) {
    if (held.sources.empty()) return "it names no sources";
    if (held.framework.empty()) return "it names no framework";
    if (!held.expect.executed) return "it does not say which tests are executed";
    if (own.size() != 1) return "it has several runs";
    const nunit::Request& request = own.front().derivation->request;
    if (request.testing_platform) return "only VSTest is run live";
    return request.initial_xml && request.settings.where() == nullptr ? "it does not state its filter" : "";
}

dotnet::LiveRequest live_request(const nunit::Request& request) {
    dotnet::LiveRequest live{.filter = request.filter, .selection = request.selected};
    for (const auto& [path, stated] : request.settings.values) live.settings.push_back({path, stated.text});
    return live;
}

}  // namespace

CaseVerdict LiveCases::judge(const nunit::CaseFile& held, const std::vector<nunit::Study>& own,
                             const std::optional<std::string>& adapter) {
    if (std::string why = obstacle(held, own); !why.empty()) return {.kind = skipped, .text = std::move(why)};
    if (!adapter && held.adapter.empty()) return {.kind = skipped, .text = "it names no adapter"};
    const nunit::Derivation& derivation = *own.front().derivation;
    if (!live_) live_ = std::make_unique<dotnet::LiveRun>();
    const std::string assembly =
        std::filesystem::path(file_name(own.front().run.dump->path())).stem().string();
    live_->use({assembly, held.sources, held.framework, adapter.value_or(held.adapter)});

    Analysis analysis({nunit::make_analyzer()});
    const dotnet::LiveResult result = live_->run(live_request(derivation.request), analysis);
    Report report;
    bool wiped = false;
    const nunit::JoinedRuns joined(analysis.store(), report.notices);
    for (const nunit::RunFiles& run_files : joined.dumps()) {
        if (run_files.dump->is_listing()) continue;
        const nunit::Study study = nunit::study_as_recorded(run_files);
        wiped |= study.run.integrity.wiped;
        // A filter that cannot be read leaves no dump, or one that ends before any test. Then nothing ran.
        if (study.run.end.how != nunit::Ending::ends_in_filter) report.runs.push_back(nunit::diagnose(study));
    }
    if (wiped)
        return {.kind = skipped,
                .text = "adapter 6.2.0 wipes the dump of selected tests, so what ran is unknown"};
    if (report.runs.empty() && !result.results.empty())
        return {.kind = differs, .text = "the run left no dump"};
    std::string difference = nunit::first_difference({held.expect.executed, held.expect.unreported}, report);
    if (difference.empty()) return {};
    if (!result.errors.empty())
        difference += "\n  the platform said: " + shortened(printable(result.errors.front()), 300);
    return {.kind = differs, .text = std::move(difference)};
}

}  // namespace testtape
