#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/reports/wording.hpp"
#include "analyzers/run/origin.hpp"
#include "analyzers/run/outputs.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/time.hpp"

namespace testtape::run {
namespace {

constexpr std::size_t most_failures = 10;

std::string failures_text(const Summary& summary, bool all) {
    const failure::Checkout checkout = failure::Checkout::here();
    std::string text;
    for (const auto& [type, failures] : summary.failures_by_type()) {
        text += fmt::format("{}: {}\n", printable(type), counted(failures.size(), "failure"));
        for (const Summary::Line& line :
             std::span(failures).first(all ? failures.size() : std::min(failures.size(), most_failures))) {
            const failure::Account account = summary.account_of(line);
            const failure::Trail trail = account.trail(checkout);
            const auto is_namesake = [&](const Summary::Line& other) {
                return other.suite != line.suite && other.test->name == line.test->name;
            };
            const bool needs_suite = !all && std::ranges::any_of(failures, is_namesake);
            text += fmt::format(
                "  {}{}{}\n", shortened(printable(account.name), all ? npos : 200),
                needs_suite || (all && summary.several_suites) ? " in " + printable(account.suite) : "",
                trail.frames.empty() ? "" : "  " + printable(trail.test()->place()));
        }
        if (!all && failures.size() > most_failures)
            text += fmt::format("  and {} more (testtape show --all lists them)\n",
                                grouped(failures.size() - most_failures));
    }
    return text.empty() ? text : text + '\n';
}

/// Those that were asked for, and that the run did not come to.
std::string unrun_text(const Summary& summary, bool all) {
    constexpr std::size_t most_named = 5;
    const std::size_t count = summary.count(Outcome::not_run);
    if (count == 0) return {};
    std::string text = fmt::format("not run: {}\n", counted(count, "test"));
    std::size_t named = 0;
    for (const Summary::Line& line : summary.lines) {
        if (line.test->outcome != Outcome::not_run || (named == most_named && !all)) continue;
        text += fmt::format("  {}\n", shortened(printable(line.test->name), all ? npos : 200));
        ++named;
    }
    if (named < count)
        text += fmt::format("  and {} more (testtape show --all lists them)\n", grouped(count - named));
    return text + '\n';
}

std::string findings_text(const testtape::Report& report) {
    std::string text;
    for (const Diagnosis& diagnosis : report.runs) {
        for (const Finding& finding : diagnosis.findings) {
            if (finding.severity == Severity::note || !finding.follows.empty()) continue;
            text += fmt::format("{}[{}]: {}{}\n", name_of(finding.severity), finding.code,
                                report.runs.size() > 1 ? printable(diagnosis.run.assembly) + ": " : "",
                                printable(finding.message));
            if (!finding.tests.empty()) {
                text += fmt::format(
                    "  {}{}\n", printable(finding.tests.front()),
                    finding.tests.size() > 1 ? " and " + grouped(finding.tests.size() - 1) + " more" : "");
            }
            if (!finding.cause.empty())
                text += fmt::format("  cause: {}\n", shortened(printable(finding.cause), 400));
            if (!finding.fixes.empty())
                text += fmt::format("  fix: {}\n", printable(finding.fixes.front().text));
        }
    }
    return text.empty() ? text : text + '\n';
}

std::string fixtures_of(const Batch& batch, const Suite& suite) {
    constexpr std::size_t most_named = 3;
    std::set<std::string_view> distinct;
    for (const std::size_t item : batch.items) distinct.insert(suite.items[item].fixture);
    std::vector<std::string_view> names(distinct.begin(), distinct.end());
    names.resize(std::min(names.size(), most_named));
    return fmt::format(
        "{}{}", fmt::join(names, ", "),
        names.size() < distinct.size() ? fmt::format(" and {} more", distinct.size() - names.size()) : "");
}

/// The tests that changes have chosen, under their reasons.
std::string choices_of(const Suite& suite) {
    constexpr std::size_t most_named = 30;
    std::map<std::string_view, std::vector<std::string_view>> by_reason;
    for (const Item& item : suite.items) {
        if (item.is_to_run() && !item.chosen_for.empty())
            by_reason[item.chosen_for].push_back(item.test.full_name);
    }
    std::string text;
    for (const auto& [reason, names] : by_reason) {
        text += fmt::format("  - {}: {}\n", counted(names.size(), "test"), printable(reason));
        for (const std::string_view name : std::span(names).first(std::min(names.size(), most_named)))
            text += fmt::format("      {}\n", shortened(printable(name), 200));
        if (names.size() > most_named)
            text +=
                fmt::format("      and {} more (--json lists them)\n", grouped(names.size() - most_named));
    }
    return text;
}

std::string heading_of(const Suite& suite) {
    const auto count = [&](const auto& holds) {
        return static_cast<std::size_t>(std::ranges::count_if(suite.items, holds));
    };
    const std::size_t withheld =
        count([](const Item& item) { return item.left_out.empty() && !item.withheld.empty(); });
    return fmt::format("{}{} · {}{} · {} of {} to run{}", file_name(suite.path),
                       suite.variant.empty() ? "" : " (" + suite.variant + ")", suite.framework,
                       suite.platform.empty() ? "" : " on " + suite.platform,
                       grouped(count(&Item::is_to_run)), counted(suite.items.size(), "test"),
                       withheld > 0 ? fmt::format(", {} skipped without a host", grouped(withheld)) : "");
}

}  // namespace

std::string as_text(const Summary& summary, const testtape::Report& report, failure::Look look) {
    const auto has_error = [](const Diagnosis& each) {
        return std::ranges::count(each.findings, Severity::error, &Finding::severity) > 0;
    };
    const bool is_red = summary.count(Outcome::failed) > 0 || std::ranges::any_of(report.runs, has_error);
    const auto unless_red =
        summary.count(Outcome::not_run) > 0 ? fmt::terminal_color::yellow : fmt::terminal_color::green;
    const auto style = look.colour ? fmt::emphasis::bold | fg(is_red ? fmt::terminal_color::red : unless_red)
                                   : fmt::text_style();
    const std::string growth = growth_of(report.runs);
    return failures_text(summary, look.whole) + unrun_text(summary, look.whole) + findings_text(report) +
           (growth.empty() ? "" : "note: " + growth + '\n') + fmt::format(style, "{}", total_of(summary)) +
           '\n';
}

std::string review(const Summary& summary, const testtape::Report& report, failure::Look look) {
    const Diagnosis& first = report.runs.front();
    std::string text;
    if (const auto began = first.run.steps.empty() ? std::nullopt : first.run.steps.front().time) {
        const Origin origin(first);
        text = fmt::format("the run of {} UTC{}\n\n", replaced(before(format_instant(*began), "."), "T", " "),
                           origin.commit.empty() ? "" : ", on " + printable(origin.in_words()));
    }
    const failure::Checkout checkout = failure::Checkout::here();
    for (std::size_t shown = 0; const Summary::Line& line : summary.lines) {
        if (line.test->failed() && (shown++ < most_failures || look.whole))
            text += as_text(summary.account_of(line), checkout, look) + '\n';
    }
    return text + as_text(summary, report, look);
}

std::string as_text(const Plan& plan, std::span<const Suite> suites, const Options& options) {
    std::string text = fmt::format("strategy {}, at most {} at a time\n", name_of(options.strategy),
                                   counted(options.jobs, "host"));
    for (std::size_t index = 0; index < suites.size(); ++index) {
        const Suite& suite = suites[index];
        text += fmt::format("\n{}\n", printable(heading_of(suite))) + choices_of(suite);
        for (const auto* lines : {&suite.errors, &suite.remarks, &plan.reasons[index]}) {
            for (const std::string& line : *lines)
                text += fmt::format("  - {}\n", shortened(printable(line), 300));
        }
        for (std::size_t number = 1; number <= plan.batches.size(); ++number) {
            const Batch& batch = plan.batches[number - 1];
            if (batch.suite != index) continue;
            const bool timed = std::ranges::any_of(
                batch.items, [&](std::size_t i) { return suite.items[i].expected.has_value(); });
            text +=
                fmt::format("  host {:<3} {:>12} {:>8}   {}\n", number, counted(batch.items.size(), "test"),
                            timed ? duration_text(batch.expected) : "", printable(fixtures_of(batch, suite)));
            const std::string note =
                batch.reason.empty() && batch.urgent ? "it has a test that failed lately" : batch.reason;
            if (!note.empty())
                text += fmt::format("{:<35}{}{}\n", "", batch.alone ? "alone: " : "", printable(note));
        }
    }
    return text;
}

}  // namespace testtape::run
