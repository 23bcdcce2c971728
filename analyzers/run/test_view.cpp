#include "analyzers/run/test_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "analyzers/reports/wording.hpp"
#include "analyzers/test_story.hpp"
#include "engine/support/slices.hpp"

namespace testtape::run {

std::vector<Summary::Line> lines_meant(std::string_view query, const Summary& summary,
                                       const testtape::Report& report) {
    std::vector<std::string_view> names;
    for (const Diagnosis& diagnosis : report.runs) {
        for (const TestCase& test : diagnosis.run.tests) names.push_back(test.name);
    }
    const auto is_shown_so = [&](std::string_view name) { return printable(name) == query; };
    if (const auto escaped = std::ranges::find_if(names, is_shown_so); escaped != names.end())
        query = *escaped;
    const std::vector<std::string_view> meant = names_meant(query, names);
    const auto differ = [](std::string_view a, std::string_view b) {
        return trim(without_case(a)) != trim(without_case(b));
    };
    if (std::ranges::adjacent_find(meant, differ) != meant.end()) tests_meant(query, meant, 1);
    const std::set<std::string_view> fitting(meant.begin(), meant.end());
    std::vector<Summary::Line> lines;
    std::ranges::copy_if(summary.lines, std::back_inserter(lines),
                         [&](const Summary::Line& line) { return fitting.contains(line.test->name); });
    std::ranges::stable_partition(lines, [](const Summary::Line& line) { return line.test->failed(); });
    return lines;
}

std::vector<PastResult> past_of(const Summary::Line& line, std::span<const PastResult> past) {
    constexpr std::size_t most = 10;
    const std::string variant = variant_of(line.suite->run);
    std::vector<PastResult> own;
    for (const PastResult& each : past) {
        if (line.test->name == each.test && each.variant == variant && own.size() < most) own.push_back(each);
    }
    return own;
}

std::string as_text(const Summary& summary, std::span<const Summary::Line> lines,
                    std::span<const PastResult> past, bool colour) {
    const failure::Look look{.whole = true, .colour = colour};
    const failure::Checkout checkout = failure::Checkout::here();
    std::string text;
    for (const Summary::Line& line : lines) {
        // Of the rows of a method, those that fail are the ones to read.
        constexpr std::size_t few = 3;
        if (lines.size() > few && !line.test->failed()) {
            text += heading_of(summary.account_of(line), look);
            continue;
        }
        text += as_text(summary.account_of(line), checkout, look);
        if (const ObservationRef first = line.test->first_failure;
            first && first->message != line.test->message())
            text += "  its first attempt failed:\n" + failure::laid_out(first->message, 6, npos);
        const std::vector<PastResult> own = past_of(line, past);
        if (!own.empty()) text += "  history, the latest first:\n";
        for (const PastResult& each : own) {
            const std::chrono::duration<double> took(each.seconds.value_or(0));
            text += fmt::format(
                "      {:<23}  {}{}\n",
                each.time.empty() ? "no date" : replaced(before(each.time, "."), "T", " ") + " UTC",
                each.outcome, each.seconds ? " in " + duration_text(std::chrono::round<Ticks>(took)) : "");
        }
        if (&line != &lines.back()) text += '\n';
    }
    return text;
}

}  // namespace testtape::run
