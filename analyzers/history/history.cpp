#include "analyzers/history/history.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>

#include <fmt/format.h>
#include "analyzers/catalogue.hpp"
#include "analyzers/history/questions.hpp"
#include "engine/run/priority.hpp"
#include "engine/support/text.hpp"
#include "schemas/order.hpp"

namespace testtape {
namespace {

/// The past of the items that have one name, with their rows.
struct NamePast {
    struct InRun {
        std::int64_t run = 0;
        std::optional<double> seconds;
        bool failed = false;
        bool retried = false;
        std::size_t age = 0;  ///< The runs of its suite that came later.
    };

    std::size_t items = 0;
    std::vector<InRun> runs;         ///< The latest first.
    std::optional<double> skipping;  ///< The seconds of its latest skip, which count if it has no others.

    /// As run::Item::risk, in a suite that has run before.
    [[nodiscard]] double risk(bool failed_lately) const {
        if (runs.empty()) return skipping ? 0 : run::risk::unknown;
        if (failed_lately) return runs.front().failed ? run::risk::failed_last : run::risk::failed_lately;
        const auto age = static_cast<double>(runs.front().age);
        return run::risk::overdue * age / (age + 1);
    }

    [[nodiscard]] std::optional<Ticks> average() const {
        double sum = 0;
        std::size_t timed = 0;
        for (const InRun& one : runs) {
            sum += one.seconds.value_or(0);
            if (one.seconds) ++timed;
        }
        if (timed == 0 && !skipping) return std::nullopt;
        constexpr double year = 365 * 24 * 3600;
        const double seconds =
            std::clamp(timed == 0 ? *skipping : sum / static_cast<double>(timed * items), 0.0, year);
        return std::chrono::round<Ticks>(std::chrono::duration<double>(seconds));
    }
};

using Pasts = std::unordered_map<std::string_view, NamePast>;

/// The item of that name, or else the one with the longest name that `(` or ` (` follows in it.
NamePast* owner_of(std::string_view name, Pasts& pasts) {
    const auto find = [&](std::string_view key) {
        const auto found = pasts.find(key);
        return found == pasts.end() ? nullptr : &found->second;
    };
    NamePast* past = find(name);
    while (past == nullptr && contains(name, "(")) {
        name = name.substr(0, name.rfind('('));
        past = find(name);
        if (past == nullptr && name.ends_with(' ')) past = find(name.substr(0, name.size() - 1));
    }
    return past;
}

/// What the cases of a method share, with its bracket, so that it is no test's name.
std::string_view method_of(std::string_view name) { return name.substr(0, name.find_first_of("([") + 1); }

/// A case whose arguments are others in each run has the past of its method's cases that are no longer
/// listed.
const NamePast& past_of(const run::Item& item, const Pasts& pasts) {
    const NamePast& own = pasts.at(item.test.full_name);
    const std::string_view method = method_of(item.test.full_name);
    return own.runs.empty() && !own.skipping && !method.empty() ? pasts.at(method) : own;
}

// CROSS JOIN makes SQLite start from the suite's runs.
constexpr std::string_view results_of_suite = R"(
SELECT r.test, r.run, r.ticks / 1e7, r.failures > 0,
       (r.run, r.test) IN (SELECT run, test FROM findings WHERE code = 'flaky' AND run IN planned)
FROM planned CROSS JOIN runs AS u USING (run) CROSS JOIN results AS r USING (run)
ORDER BY u.started DESC, u.run DESC)";

Pasts pasts_of(Database& tables, const run::Suite& suite) {
    Pasts pasts;
    for (const run::Item& item : suite.items) {
        ++pasts[item.test.full_name].items;
        if (const std::string_view method = method_of(item.test.full_name); !method.empty())
            ++pasts[method].items;
    }
    tables.execute(
        "CREATE INDEX IF NOT EXISTS results_of_run ON results(run);"
        "CREATE TABLE IF NOT EXISTS planned(run INTEGER PRIMARY KEY); DELETE FROM planned");
    tables.prepare("INSERT INTO planned SELECT run FROM runs WHERE suite = ? AND variant = ?")
        .run(file_name(suite.path), suite.variant);
    std::map<std::int64_t, std::size_t> ages;
    for (Statement rows = tables.prepare(results_of_suite); rows.next();) {
        const std::size_t age = ages.try_emplace(rows.integer(1), ages.size()).first->second;
        NamePast* past = owner_of(rows.bytes(0), pasts);
        if (const auto method = pasts.find(method_of(rows.bytes(0)));
            past == nullptr && method != pasts.end())
            past = &method->second;
        if (past == nullptr) continue;
        if (past->runs.empty() || past->runs.back().run != rows.integer(1)) {
            if (past->runs.size() == History::runs_averaged) continue;
            past->runs.push_back({.run = rows.integer(1), .age = age});
        }
        NamePast::InRun& sum = past->runs.back();
        if (const Cell seconds = rows.cell(2); std::holds_alternative<double>(seconds))
            sum.seconds = sum.seconds.value_or(0) + std::get<double>(seconds);
        sum.failed = sum.failed || rows.integer(3) != 0;
        sum.retried = sum.retried || rows.integer(4) != 0;
    }
    for (Statement rows = tables.prepare("SELECT test, seconds FROM skips WHERE run IN planned");
         rows.next();) {
        if (NamePast* past = owner_of(rows.bytes(0), pasts))
            past->skipping = past->skipping.value_or(0) + std::get<double>(rows.cell(1));
    }
    return pasts;
}

/// For the pointers to `bisect`. It needs the table of pasts_of.
void state_earlier_run(Database& tables, run::Suite& suite) {
    tables.execute("DELETE FROM planned");
    tables
        .prepare(
            R"(INSERT INTO planned SELECT run FROM runs WHERE suite = ? AND variant = ? AND generation = ?
                      ORDER BY started DESC, run DESC LIMIT 1)")
        .run(file_name(suite.path), suite.variant, suite.generation);
    std::map<bool, std::vector<std::string>> by_failure;
    for (Statement rows = tables.prepare("SELECT test, failures > 0 FROM results WHERE run IN planned");
         rows.next();)
        by_failure[rows.integer(1) != 0].emplace_back(rows.bytes(0));
    const std::size_t results = by_failure[true].size() + by_failure[false].size();
    if (results == 0 || by_failure[true].size() > run::fact::most_named) return;
    const auto state = [&](std::string_view name, std::string value) {
        suite.statements.emplace_back(Fact{std::string(run::group), std::string(name), std::move(value)});
    };
    state(run::fact::earlier_results, std::to_string(results));
    for (const auto& [failed, names] : by_failure) {
        if (names.empty() || names.size() > run::fact::most_named) continue;
        state(failed ? run::fact::earlier_failures : run::fact::earlier_passes,
              fmt::to_string(fmt::join(names, "\n")));
    }
}

}  // namespace

void History::annotate(run::Suite& suite) const {
    const Pasts pasts = pasts_of(tables_, suite);
    state_earlier_run(tables_, suite);
    const bool has_run =
        std::ranges::any_of(pasts, [](const auto& past) { return !past.second.runs.empty(); });
    for (run::Item& item : suite.items) {
        const NamePast& past = past_of(item, pasts);
        const auto lately = static_cast<std::ptrdiff_t>(std::min(past.runs.size(), runs_lately));
        item.expected = past.average();
        item.failed_lately =
            std::any_of(past.runs.begin(), past.runs.begin() + lately,
                        [](const NamePast::InRun& one) { return one.failed || one.retried; });
        if (has_run) item.risk = std::max(item.risk, past.risk(item.failed_lately));
    }
}

std::vector<bool> History::failed_last(const run::Suite& suite) const {
    const Pasts pasts = pasts_of(tables_, suite);
    std::vector<bool> failed;
    failed.reserve(suite.items.size());
    Statement last = tables_.prepare(fmt::format(R"(
SELECT EXISTS(SELECT 1 FROM errors WHERE errors.run = runs.run AND code != '{}'),
       EXISTS(SELECT 1 FROM results WHERE results.run = runs.run AND failures > 0)
FROM runs JOIN planned USING (run) ORDER BY started DESC, run DESC LIMIT 1)",
                                                 rule::tests_ran.code));
    const bool known = last.next();
    const bool broke = known && last.integer(0) != 0;
    for (const run::Item& item : suite.items) {
        const auto& latest = past_of(item, pasts).runs;
        failed.push_back(!latest.empty() && latest.front().failed);
    }
    // What failed may have been no test, or have another name by now.
    if ((broke || (known && last.integer(1) != 0)) && std::ranges::count(failed, true) == 0) failed.flip();
    return failed;
}

std::size_t History::runs() const {
    Statement count = tables_.prepare("SELECT count(*) FROM runs");
    return count.next() ? static_cast<std::size_t>(count.integer(0)) : 0;
}

std::vector<History::Holding> History::holdings() const {
    std::vector<Holding> all;
    for (Statement rows = tables_.prepare("SELECT fingerprint, file FROM runs ORDER BY run"); rows.next();)
        all.push_back({rows.integer(0), std::string(rows.bytes(1))});
    return all;
}

Statement History::ask(Question question, std::size_t limit) const {
    return tables_.prepare(sql_of(question, limit));
}

}  // namespace testtape
