#include "analyzers/history/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <iterator>

#include "analyzers/run/summary.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

std::string detail_text(const TestRun& run, std::string_view name) {
    const auto detail = std::ranges::find(run.details, name, &Detail::name);
    return detail == run.details.end() ? "" : detail->value.value_or("");
}

bool has_predicted_step(const std::vector<ChainStep>& steps) {
    return std::ranges::any_of(steps, [](const ChainStep& step) {
        return step.known == Known::predicted || has_predicted_step(step.steps);
    });
}

std::optional<Instant> first_time_in(const std::vector<ChainStep>& steps) {
    for (const ChainStep& step : steps) {
        if (const auto time = step.time ? step.time : first_time_in(step.steps)) return time;
    }
    return std::nullopt;
}

/// A stranger's file may state any duration, and sums of them must not overflow.
bool is_credible(Ticks duration) { return duration >= Ticks::zero() && duration <= std::chrono::years(1); }

std::optional<RunDigest> digest_of(const Diagnosis& diagnosis) {
    const TestRun& run = diagnosis.run;
    if (has_predicted_step(run.steps)) return std::nullopt;
    RunDigest digest{.suite = std::string(file_name(run.assembly)),
                     .variant = run::variant_of(run),
                     .generation = detail_text(run, "generation"),
                     .started = first_time_in(run.steps)};
    for (const TestCase& test : run.tests) {
        if (test.outcome == Outcome::skipped || test.outcome == Outcome::other) {
            Ticks& longest = digest.skips[test.name];
            if (test.duration() && is_credible(*test.duration()))
                longest = std::max(longest, *test.duration());
        }
        if (test.outcome != Outcome::passed && test.outcome != Outcome::failed) continue;
        RunDigest::Tally& tally = digest.results[test.name];
        ++tally.cases;
        if (test.outcome == Outcome::failed) ++tally.failures;
        const Ticks before = tally.duration.value_or(Ticks::zero());
        if (test.duration() && is_credible(*test.duration()) && is_credible(before))
            tally.duration = before + *test.duration();
    }
    for (const Finding& finding : diagnosis.findings) {
        if (finding.code == "flaky") digest.flaky.insert(finding.tests.begin(), finding.tests.end());
        if (finding.severity == Severity::error) digest.errors.insert(finding.code);
    }
    if (digest.results.empty() && digest.errors.empty()) return std::nullopt;
    return digest;
}

}  // namespace

std::int64_t RunDigest::fingerprint() const {
    std::string text =
        fmt::format("{}:{}{}:{}{}:{}{}\n", suite.size(), suite, variant.size(), variant, generation.size(),
                    generation, started.value_or(Instant()).time_since_epoch().count());
    for (const auto& [name, tally] : results) {
        fmt::format_to(std::back_inserter(text), "{}:{}{} {} {} {}\n", name.size(), name, tally.cases,
                       tally.failures, tally.duration.value_or(Ticks(-1)).count(), flaky.contains(name));
    }
    if (results.empty()) text += fmt::to_string(fmt::join(errors, " "));
    if (repeat > 0) text += fmt::format("repeat {}", repeat);
    return static_cast<std::int64_t>(XXH3_64bits(text.data(), text.size()));
}

void each_digest(const Report& report, const std::function<void(const Diagnosis&, RunDigest)>& take) {
    std::map<std::pair<std::vector<std::string>, std::int64_t>, std::size_t> seen;
    for (const Diagnosis& diagnosis : report.runs) {
        auto digest = digest_of(diagnosis);
        if (!digest) continue;
        if (!digest->started) digest->repeat = seen[{diagnosis.run.files, digest->fingerprint()}]++;
        take(diagnosis, std::move(*digest));
    }
}

const std::string& file_of(const Diagnosis& diagnosis, const std::string& holder) {
    return holder.empty() && !diagnosis.run.files.empty() ? diagnosis.run.files.front() : holder;
}

}  // namespace testtape
