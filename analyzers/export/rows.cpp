#include "analyzers/export/rows.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <unordered_set>

#include "analyzers/catalogue.hpp"
#include "analyzers/failure/trail.hpp"
#include "analyzers/run/summary.hpp"
#include "analyzers/verdict.hpp"
#include "engine/support/text.hpp"
#include "schemas/run.hpp"

namespace testtape::exports {
namespace {

using std::chrono::sys_days;
using std::chrono::year;

bool has_result(const TestCase& test) { return test.outcome && test.outcome != Outcome::not_run; }

Status status_of(const TestCase& test) {
    if (!test.outcome) return Status::unknown;
    switch (*test.outcome) {
        case Outcome::passed: return Status::passed;
        case Outcome::failed: return Status::failed;
        case Outcome::skipped: return Status::skipped;
        case Outcome::not_run: return Status::not_run;
        case Outcome::other: break;
    }
    return Status::inconclusive;
}

/// Up to the last dot outside brackets. After a blank, a dot is more likely part of a title.
std::string_view fixture_in(std::string_view name) {
    std::size_t end = 0;
    int depth = 0;
    for (std::size_t i = 0; i + 1 < name.size(); ++i) {
        const char c = name[i];
        if (c == '(' || c == '<' || c == '[') ++depth;
        if ((c == ')' || c == '>' || c == ']') && depth > 0) --depth;
        if (depth == 0 && c == ' ' && end > 0) break;
        if (depth == 0 && c == '.') end = i;
    }
    return name.substr(0, end);
}

Attempt attempt_of(const Observation& result) {
    return {Timing::of(result.start, result.end, result.duration), result.message, result.stack_trace,
            result.output, result.label};
}

/// What only a run of our own records.
void add_declared(const TestCase& test, Row& row) {
    row.fixture = {};
    if (test.found) {
        const Observation found = *test.found;
        const std::string_view owner = found.class_name;
        if (row.name.starts_with(owner) && row.name.substr(owner.size()).starts_with('.'))
            row.fixture = owner;
        row.declared = failure::declaration_of(test);
    }

    row.last.label = test.report ? test.report->label : Text();
    if (test.first_failure) row.first_failure = attempt_of(*test.first_failure);
    row.attempts = test.attempts;
}

void cover_steps(const std::vector<ChainStep>& steps, Timing& timing) {
    for (const ChainStep& step : steps) {
        timing.cover(Timing::of(step.time, {}, step.duration));
        cover_steps(step.steps, timing);
    }
}

}  // namespace

std::string_view name_of(Status status) {
    constexpr auto names = std::to_array<std::string_view>(
        {"passed", "failed", "skipped", "inconclusive", "not-run", "unknown"});
    return names.at(static_cast<std::size_t>(status));
}

Timing Timing::of(std::optional<Instant> start, std::optional<Instant> end, std::optional<Ticks> duration) {
    // Nanoseconds since 1970 must fit in 63 bits.
    for (std::optional<Instant>* time : {&start, &end}) {
        if (*time < Instant(sys_days(year(1971) / 1 / 1)) || *time > Instant(sys_days(year(2200) / 1 / 1)))
            time->reset();
    }
    if (duration < Ticks::zero() || duration > Ticks(std::chrono::years(1))) duration.reset();
    if (start && end < start) end.reset();
    if (start && end && !duration) duration = *end - *start;
    if (end && duration && !start) start = *end - *duration;
    // Some sources give their times in whole seconds, beside a finer duration.
    if (start && duration && (!end || end == start)) end = *start + *duration;
    return {start ? start : end, end ? end : start, duration};
}

void Timing::cover(const Timing& other) {
    if (!other.start) return;
    start = std::min(start.value_or(*other.start), *other.start);
    end = std::max(end, other.end);
    if (end > start) duration = *end - *start;
}

std::string Attempt::failure_type() const {
    if (message.empty() && label.empty()) return "";
    return run::type_of_failure(label, message);
}

std::string Row::notes() const {
    return fmt::format("{}{}", unreported ? "testtape: this result was never reported\n" : "",
                       unasked ? "testtape: this test ran, and was not asked for\n" : "");
}

void Tally::add(const Row& row) {
    ++by_status.at(static_cast<std::size_t>(row.status));
    ++tests;
    flaky += row.is_flaky() ? 1U : 0U;
    unreported += row.unreported ? 1U : 0U;
}

void Tally::add(const Tally& other) {
    std::ranges::transform(by_status, other.by_status, by_status.begin(), std::plus());
    tests += other.tests;
    flaky += other.flaky;
    unreported += other.unreported;
}

Suite::Suite(const Report& report, std::size_t index)
    : report_(&report), index_(index), results_(report.runs[index].run) {
    const Diagnosis& found = diagnosis();

    std::unordered_set<std::string_view> interrupted;
    for (const Finding& finding : found.findings) {
        if (finding.code == rule::events_paired)
            interrupted.insert(finding.tests.begin(), finding.tests.end());
    }
    std::size_t named = 0;
    for (std::size_t i = 0; i < found.run.tests.size(); ++i) {
        const TestCase& test = found.run.tests[i];
        const bool expected = test.asked == true || interrupted.contains(test.name);
        if (has_result(test) || test.reported == true || test.executed == true || expected)
            tests_.push_back(i);
        if (test.reported.value_or(has_result(test))) ++named;
    }
    named += found.completeness.unnamed_failures;
    unnamed_ = std::max(found.completeness.reported_count.value_or(0), named) - named;

    cover_steps(found.run.steps, timing_);
    id_ =
        fmt::format("{} {} {}", index, name(), timing_.start.value_or(Instant()).time_since_epoch().count());
    for_each([&](const Row& row) {
        tally_.add(row);
        timing_.cover(row.last.timing);
        if (row.first_failure) timing_.cover(row.first_failure->timing);
        id_ = id_of(fmt::format("{} {} {} {} {}", id_, row.name, name_of(row.status),
                                row.last.timing.start.value_or(Instant()).time_since_epoch().count(),
                                row.last.timing.duration.value_or(Ticks()).count()));
    });
    id_ = id_of(id_);
}

std::string_view Suite::name() const {
    const std::string& assembly = diagnosis().run.assembly;
    return assembly.empty() ? std::string_view("(assembly not named)") : assembly;
}

std::vector<const Finding*> Suite::unshown_errors() const {
    std::vector<const Finding*> errors;
    for (const Finding& finding : diagnosis().findings) {
        if (fails_beyond_tests(finding) ||
            (finding.severity == Severity::error && tally_[Status::failed] == 0))
            errors.push_back(&finding);
    }
    return errors;
}

void Suite::for_each(const std::function<void(const Row&)>& take) const {
    for (const std::size_t test : tests_) take(row_of(test, results_.details_of(test)));
    // A stranger's file may count any number.
    constexpr std::size_t most_unnamed = 100'000;
    const std::size_t failures = diagnosis().completeness.unnamed_failures;
    for (std::size_t i = 1; i <= std::min(failures, most_unnamed); ++i) {
        const std::string name = fmt::format("unnamed failure {} of {}", i, failures);
        take({.name = name,
              .status = Status::failed,
              .reported = true,
              .last = {.message =
                           "the platform counts this failure, and the evidence does not name its test"}});
    }
}

Row Suite::row_of(std::size_t test, const ResultDetails& details) const {
    const TestRun& run = diagnosis().run;
    const TestCase& known = run.tests[test];
    Row row{.name = known.name,
            .fixture = fixture_in(known.name),
            .status = status_of(known),
            .executed = known.executed,
            .reported = known.reported,
            .unreported = has_result(known) && known.reported == false,
            .unasked = known.executed == true && known.asked == false,
            .last = {Timing::of(details.start, details.end, known.duration()), known.message(),
                     details.stack_trace, details.output},
            .worker = details.worker,
            .attachments = details.attachments};
    if (!run.records.empty() && run.records.front()->provider == run::provider_id) add_declared(known, row);
    if (const auto step = report_->failed_steps.find({index_, test}); step != report_->failed_steps.end())
        row.step = &step->second;
    if (!row.last.message.empty()) return row;
    if (row.status == Status::not_run)
        row.last.message = run.complete ? "it did not run" : "the run ended before it";
    if (row.status == Status::unknown) row.last.message = "the evidence has no result for it";
    return row;
}

Results results_of(const Report& report) {
    Results results;
    for (std::size_t i = 0; i < report.runs.size(); ++i) {
        if (report.runs[i].run.is_listing()) continue;
        const Suite& suite = results.suites.emplace_back(report, i);
        results.tally.add(suite.tally());
        results.timing.cover(suite.timing());
        results.id = id_of(results.id + suite.id());
    }
    return results;
}

std::string details_of(const Finding& finding) {
    constexpr std::size_t most_named = 10;
    std::vector<std::string> lines;
    if (!finding.cause.empty()) lines.push_back("cause: " + finding.cause);
    for (const Fix& fix : finding.fixes) {
        lines.push_back(fmt::format("{}: {}{}", &fix == &finding.fixes.front() ? "fix" : " or", fix.text,
                                    fix.proof.empty() ? "" : fmt::format("   ({})", fix.proof)));
    }
    const std::size_t named = std::min(finding.tests.size(), most_named);
    for (const std::string& test : std::span(finding.tests).first(named)) lines.push_back("test: " + test);
    if (named < finding.tests.size())
        lines.push_back("and " + counted(finding.tests.size() - named, "more test"));
    return fmt::to_string(fmt::join(lines, "\n"));
}

std::string id_of(std::string_view text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace testtape::exports
