#include "analyzers/order/precedent.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "analyzers/test_story.hpp"
#include "engine/store/matcher.hpp"
#include "engine/support/text.hpp"
#include "schemas/order.hpp"

namespace testtape::order {
namespace {

/// The first row that can be from the same host as this result.
std::size_t first_of_host(ObservationRef result) {
    std::size_t first = 0;
    for (const StatedStep& step : result.record().steps) {
        const bool begins = step.name == run::step::batch && step.edge == Edge::begin;
        if (begins && step.results <= result.row() && step.topic == result->fields[run::field::worker])
            first = step.results;
    }
    return first;
}

void add_order(Precedent& precedent) {
    const Observations& table = precedent.seen.table();
    std::vector<std::size_t>& rows = precedent.before;
    const std::string_view worker = precedent.seen->fields[run::field::worker];
    std::vector<std::optional<Instant>> ends(table.size());
    for (std::size_t row = first_of_host(precedent.seen); row < table.size(); ++row) {
        const Observation other = table[row];
        const std::string_view its_worker = other.fields[run::field::worker];
        precedent.has_other_hosts |= !its_worker.empty() && its_worker != worker;
        ends[row] = other.end ? other.end : other.start;
        if (row == precedent.seen.row() || (its_worker == worker && other.outcome != Outcome::not_run))
            rows.push_back(row);
    }
    // A recording has the results as they came. A result file has them in any order, but may have their
    // times.
    const auto end_of = [&](std::size_t row) { return ends[row]; };
    if (table.record().provider != run::provider_id && end_of(precedent.seen.row())) {
        std::erase_if(rows, [&](std::size_t row) { return !end_of(row); });
        std::ranges::stable_sort(rows, {}, end_of);
    }
    rows.erase(std::ranges::find(rows, precedent.seen.row()), rows.end());
}

/// Gives the items of a suite for the rows of a table.
class Items {
public:
    Items(const run::Suite& suite, const Observations& table) : table_(&table) {
        TextPool texts;
        std::vector<TestCase> tests;
        for (const run::Item& item : suite.items) {
            by_name_.try_emplace(item.test.full_name, tests.size());
            const auto [method, is_new] =
                by_method_.try_emplace(std::string(without_case(item.test.full_name)), tests.size());
            if (!is_new) method->second.reset();
            tests.push_back({.name = texts.add(item.test.full_name)});
        }
        matches_ = Matcher::match(table, tests);
    }

    /// A later attempt matches no item of its own. Nor does a row that appears, or gets its name, at run
    /// time.
    std::optional<std::size_t> operator[](std::size_t row) const {
        if (matches_[row] != Matcher::unmatched) return matches_[row];
        const std::string_view name = (*table_)[row].title;
        if (const auto named = by_name_.find(name); named != by_name_.end()) return named->second;
        const auto method = by_method_.find(without_case(name));
        return method != by_method_.end() ? method->second : std::nullopt;
    }

private:
    const Observations* table_;
    Matcher::Matches matches_;
    TextMap<std::size_t> by_name_;
    TextMap<std::optional<std::size_t>> by_method_;  ///< Nothing if it has several items.
};

}  // namespace

std::optional<Ticks> Precedent::time_limit() const {
    const auto taken = seen && seen->label == run::label::timeout ? seen->duration : std::nullopt;
    if (!taken) return std::nullopt;
    return std::clamp<Ticks>(std::chrono::round<std::chrono::seconds>(*taken), std::chrono::seconds(1),
                             std::chrono::weeks(1));
}

std::optional<Precedent> precedent_of(const std::string& query, const Report& report) {
    std::vector<Precedent> all;
    std::vector<std::string_view> names;
    for (const Diagnosis& diagnosis : report.runs) {
        for (const TestCase& test : diagnosis.run.tests) {
            all.push_back({&diagnosis, &test});
            names.push_back(test.name);
        }
    }
    const std::vector<std::string_view> meant = names_meant(query, names);
    const std::set<std::string_view> is_meant(meant.begin(), meant.end());
    std::erase_if(all, [&](const Precedent& each) { return !is_meant.contains(each.test->name); });
    if (std::ranges::any_of(all, &Precedent::failed)) std::erase_if(all, std::not_fn(&Precedent::failed));
    if (all.empty()) return std::nullopt;
    // Of the rows of one method, the first will do.
    names.clear();
    for (const Precedent& each : all) names.push_back(without_case(each.test->name));
    if (std::ranges::count(names, names.front()) < std::ssize(names)) tests_meant(query, names, 1);

    Precedent precedent = all.front();
    const TestCase& test = *precedent.test;
    precedent.seen = test.first_failure ? test.first_failure : test.result() ? test.result() : test.start;
    if (precedent.seen) add_order(precedent);
    return precedent;
}

std::optional<bisect::Subject> subject_in(const run::Suite& suite, const Precedent& precedent) {
    if (!precedent.seen) return std::nullopt;
    const Items items(suite, precedent.seen.table());
    const auto item = items[precedent.seen.row()];
    if (!item) return std::nullopt;
    const auto items_at = [&](const std::vector<std::size_t>& rows) {
        bisect::Tests tests;
        std::set<std::size_t> taken = {*item};
        for (const std::size_t row : rows) {
            const auto other = items[row];
            if (other && suite.items[*other].withheld.empty() && taken.insert(*other).second)
                tests.push_back(*other);
        }
        return tests;
    };
    std::vector<std::size_t> all(precedent.seen.table().size());
    std::iota(all.begin(), all.end(), 0);
    const std::string name = precedent.test->name;
    const bool is_row =
        name != suite.items[*item].test.full_name && name.starts_with(suite.items[*item].test.full_name);
    return bisect::Subject{
        .item = *item,
        .row = is_row ? name : "",
        .failed = precedent.failed(),
        .crashed = precedent.seen->label == run::label::crash || !precedent.test->has_result(),
        .shuffled = precedent.seen.record().fact(run::fact::seed) != nullptr,
        .before = items_at(precedent.before),
        .others = items_at(all)};
}

}  // namespace testtape::order
