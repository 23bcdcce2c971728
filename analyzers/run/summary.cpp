#include "analyzers/run/summary.hpp"

#include <algorithm>
#include <map>

#include "analyzers/run/suites.hpp"
#include "schemas/run.hpp"

namespace testtape::run {

Outcome Summary::Line::outcome() const {
    const Outcome outcome = test->outcome.value_or(Outcome::not_run);
    return outcome == Outcome::other ? Outcome::skipped : outcome;
}

std::size_t Summary::count(Outcome outcome) const {
    // A test that was cut off has run, and has no outcome.
    const auto has_it = [&](const Line& line) {
        return line.outcome() == outcome && (line.test->outcome || line.test->executed != true);
    };
    return static_cast<std::size_t>(std::ranges::count_if(lines, has_it));
}

std::size_t Summary::flaky() const {
    const auto is_flaky = [](const Line& line) { return line.test->is_flaky(); };
    return static_cast<std::size_t>(std::ranges::count_if(lines, is_flaky));
}

double Summary::pass_rate() const {
    return lines.empty()
               ? 0
               : 100.0 * static_cast<double>(count(Outcome::passed)) / static_cast<double>(lines.size());
}

std::vector<Summary::FailureGroup> Summary::failures_by_type() const {
    std::map<std::string, std::vector<Line>> by_type;
    for (const Line& line : lines) {
        if (line.outcome() == Outcome::failed)
            by_type[type_of_failure(line.test->report->label, line.test->message())].push_back(line);
    }
    std::vector<FailureGroup> groups;
    groups.reserve(by_type.size());
    for (auto& [type, failures] : by_type) groups.push_back({type, std::move(failures)});
    std::ranges::stable_sort(groups, std::greater(), [](const FailureGroup& g) { return g.failures.size(); });
    return groups;
}

Summary summarize(const testtape::Report& report) {
    Summary summary;
    for (const Diagnosis& suite : report.runs) {
        for (const TestCase& test : suite.run.tests) {
            if (test.report || test.asked == true) summary.lines.push_back({&suite, &test});
        }
    }
    if (report.runs.empty()) return summary;
    for (const Record* session : report.runs.front().run.store->sessions(provider_id)) {
        const StatedStep* end = session->step(step::session, Edge::end);
        const auto begin = begin_of(*session);
        if (begin && end != nullptr && end->place.time) summary.duration += *end->place.time - *begin;
    }
    return summary;
}

/// A message names its exception before a colon: `System.IO.IOException : ...`, `... threw exception:\nX:
/// ...`.
std::string type_of_failure(std::string_view label, std::string_view message) {
    for (const std::string_view own : {label::timeout, label::crash, label::framework_error}) {
        if (label == own) return std::string(own);
    }
    constexpr std::size_t searched = 400;
    message = message.substr(0, searched);
    for (auto colon = message.find(':'); colon != npos; colon = message.find(':', colon + 1)) {
        const std::string_view before = trim(message.substr(0, colon));
        const std::size_t start = before.find_last_of(" \n:") + 1;
        const std::string_view word = before.substr(start);
        const std::string_view lead = before.substr(0, start);
        const bool leads = lead.empty() || lead.ends_with('\n') || trim(lead).ends_with(':');
        if (contains(word, "Assert") || word == "Expected") break;
        if (leads && (word.ends_with("Exception") || word.ends_with("Error"))) return std::string(word);
    }
    return "assertion";
}

}  // namespace testtape::run
