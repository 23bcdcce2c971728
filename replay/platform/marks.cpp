#include "replay/platform/marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/support/text.hpp"
#include "replay/platform/announcements.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

using About = Claim::About;

std::string_view text_of(const Stated* stated) {
    return stated != nullptr ? stated->text : std::string_view();
}

std::string normal_path(std::string_view path) {
    std::string normal = upper_cased(path);
    std::ranges::replace(normal, '\\', '/');
    if (normal.ends_with(".DLL") || normal.ends_with(".EXE")) normal.resize(normal.size() - 4);
    while (normal.starts_with("./") || normal.starts_with("../")) normal.erase(0, normal.find('/') + 1);
    return normal;
}

/// A runner logs -1 for a host whose process it has already let go of.
std::string_view pid_in(const Stated* stated) {
    return text_of(stated).starts_with('-') ? "" : text_of(stated);
}

bool differ(std::string_view a, std::string_view b) { return !a.empty() && !b.empty() && a != b; }

/// A TRX file files the results of two copies of an assembly under the first.
std::size_t distinct_with(Outcome outcome, const Observations& results) {
    std::set<std::pair<std::string_view, std::string_view>> tests;
    for (const Observation& result : results) {
        if (result.outcome == outcome) tests.emplace(result.id, result.name);
    }
    return tests.size();
}

/// Older writers count the parent of data rows as a test.
void claim_count(const Record& record, About about, Outcome outcome, std::string_view word, Marks& marks) {
    const auto with_outcome = [&](const Observations& results) {
        return static_cast<std::size_t>(std::ranges::count(results, outcome, &Observation::outcome));
    };
    Claim claim{.about = about};
    std::size_t stated = 0;
    std::uint32_t line = record.results.empty() ? record.end.value_or(0) : record.results.front().line;
    if (const StatedTotals* summary = summary_of(record); summary != nullptr && record.is(kind::console)) {
        stated = claim.low = claim.high =
            static_cast<std::size_t>(std::max<std::int64_t>(0, summary->find(word).value_or(0)));
        line = summary->line;
    } else if (has_all_results(record)) {
        stated = claim.low = claim.high = with_outcome(record.results);
        if (record.is(kind::trx)) {
            claim.high += with_outcome(record.suite_results);
            claim.low = distinct_with(outcome, record.results);
        }
    } else {
        return;
    }
    claim.evidence = record.at(line, fmt::format("{} {}", counted(stated, "test"), word));
    marks.claims.push_back(std::move(claim));
}

void add_claims(const Record& record, Marks& marks) {
    const auto claim = [&](About about, std::string_view text, const Stated& at, std::string shows) {
        marks.claims.push_back({about, std::string(text), 0, 0, record.at(at.line, std::move(shows))});
    };
    const auto own = [&](std::string_view name) { return own_fact_of(record, name); };
    if (const Stated* filter = filter_of(record);
        filter != nullptr && record.fact(fact::filter_cut) == nullptr)
        claim(About::filter, filter->text, *filter, "the filter was " + filter->text);
    if (const Stated* adapter = own_fact_of(record, group::version, version::adapter))
        claim(About::adapter, adapter->text, *adapter, "the adapter was " + adapter->text);
    if (const Stated* scope = own(announced::scope))
        claim(About::scope, scope->text, *scope, fmt::format("the adapter looked for {} tests", scope->text));
    if (const Stated* matched = own(announced::matched))
        claim(About::matched, matched->text, *matched, "the number of tests found was " + matched->text);
    if (const Stated* threw = own(fact::threw);
        threw != nullptr && own(announced::scope) == nullptr && record.results.empty())
        claim(About::explored, "no", *threw, "the adapter failed before it looked for tests");
    if (const Stated* crashed = own(fact::crashed))
        claim(About::finished, "no", *crashed, "the host crashed");
    if (!shows_reported(record) || is_listing(record) || (marks.assembly.empty() && record.results.empty()))
        return;
    claim_count(record, About::passed, Outcome::passed, count::passed, marks);
    claim_count(record, About::failed, Outcome::failed, count::failed, marks);
}

bool overlap(const Claim& a, const Claim& b) {
    // The platform puts brackets around a filter when it joins another to it.
    if (a.about == About::filter) return contains(a.text, b.text) || contains(b.text, a.text);
    return a.text == b.text && a.low <= b.high && b.low <= a.high;
}

/// Zones differ by whole quarters of an hour, so the minutes and seconds past one are the same in all.
Likeness by_clocks(const Marks& a, const Marks& b) {
    constexpr Ticks quarter = std::chrono::minutes(15);
    constexpr Ticks slack = std::chrono::milliseconds(20);
    const auto starts_in = [&](const Period& inner, const Period& outer) {
        const Ticks offset = (((inner.from - outer.from + slack) % quarter) + quarter) % quarter;
        return offset <= outer.to - outer.from + 2 * slack;
    };
    if (starts_in(*a.period, *b.period) || starts_in(*b.period, *a.period)) {
        const Ticks lengths = (a.period->to - a.period->from) + (b.period->to - b.period->from);
        return lengths < quarter / 10 ? Likeness::same : Likeness::unknown;
    }
    return a.open_start || a.open_end || b.open_start || b.open_end ? Likeness::unknown : Likeness::apart;
}

Likeness by_times(const Marks& a, const Marks& b) {
    if (!a.period || !b.period) return Likeness::unknown;
    if (!a.period->dated || !b.period->dated) return by_clocks(a, b);
    if (a.period->from <= b.period->to && b.period->from <= a.period->to) return Likeness::same;
    return is_earlier(a, b) || is_earlier(b, a) ? Likeness::apart : Likeness::unknown;
}

}  // namespace

Marks marks_of(const Record& record) {
    Marks marks{.source = &record.source,
                .record = &record,
                .role = record.source.kind + std::string(text_of(record.fact(fact::process))),
                .assembly = text_of(assembly_of(record)),
                .period = record.period,
                .open_start = !record.begin,
                .open_end = !record.end,
                .runner_pid = text_of(record.fact(fact::runner_pid)),
                .host_pid = pid_in(own_fact_of(record, fact::host_pid))};
    marks.target_framework = target_framework_in(marks.assembly);
    if (marks.target_framework.empty() && record.is(kind::console))
        marks.target_framework = text_of(own_fact_of(record, group::version, version::target_framework));
    add_claims(record, marks);
    return marks;
}

bool same_assembly(const Marks& a, const Marks& b) {
    if (a.assembly.empty() || b.assembly.empty()) return true;
    // A suffix such as -windows is in the folder's name, and not in the console's.
    const bool frameworks_fit = a.target_framework.starts_with(b.target_framework) ||
                                b.target_framework.starts_with(a.target_framework);
    return frameworks_fit && same_path(a.assembly, b.assembly);
}

bool is_earlier(const Marks& a, const Marks& b) {
    return a.period && b.period && a.period->dated && b.period->dated && !a.open_end && !b.open_start &&
           a.period->to < b.period->from;
}

Likeness likeness(const Marks& a, const Marks& b) {
    if (differ(a.runner_pid, b.runner_pid) || differ(a.host_pid, b.host_pid) || !same_assembly(a, b))
        return Likeness::apart;
    const Likeness in_time = by_times(a, b);
    const bool same_process = !a.runner_pid.empty() && a.runner_pid == b.runner_pid;
    return in_time == Likeness::unknown && same_process ? Likeness::same : in_time;
}

std::vector<Conflict> conflicts(const Marks& a, const Marks& b) {
    std::vector<Conflict> found;
    for (const Claim& one : a.claims) {
        const auto other = std::ranges::find(b.claims, one.about, &Claim::about);
        if (other == b.claims.end() || overlap(one, *other)) continue;
        // A host can still crash after its last test.
        if (one.about != About::finished || !counts_agree(a, b)) found.push_back({&one, &*other});
    }
    return found;
}

bool counts_agree(const Marks& a, const Marks& b) {
    const auto one = std::ranges::find(a.claims, About::passed, &Claim::about);
    const auto other = std::ranges::find(b.claims, About::passed, &Claim::about);
    return one != a.claims.end() && other != b.claims.end() && one->high > 0 && overlap(*one, *other);
}

bool same_path(std::string_view a, std::string_view b) {
    std::string longer = normal_path(a.size() >= b.size() ? a : b);
    std::string shorter = normal_path(a.size() >= b.size() ? b : a);
    if (longer.size() < shorter.size()) std::swap(longer, shorter);
    return longer == shorter || longer.ends_with('/' + shorter);
}

std::string assembly_key(std::string_view path) { return normal_path(file_name(path)); }

std::string target_framework_in(std::string_view path) {
    for (path.remove_suffix(file_name(path).size()); !path.empty();
         path.remove_suffix(file_name(path).size())) {
        path.remove_suffix(1);
        const std::string_view folder = file_name(path);
        const auto number = folder.find_first_of("0123456789");
        if (number != std::string_view::npos &&
            (folder.substr(0, number) == "net" || folder.substr(0, number) == "netcoreapp"))
            return std::string(folder);
    }
    return {};
}

}  // namespace testtape::platform
