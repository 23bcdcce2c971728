#include "engine/store/matcher.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/support/text.hpp"

namespace testtape {
namespace {

/// What can tell that two observations are of one test, the surest first.
enum class By : std::uint8_t { id_and_title, title, id, full_name, display_name };

/// Where the last part of a full name starts. Arguments can have dots, and a fixture can have arguments.
std::size_t last_part(std::string_view name) {
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (name[i] == '(' || name[i] == '<') ++depth;
        if ((name[i] == ')' || name[i] == '>') && depth > 0) --depth;
        if (name[i] == '.' && depth == 0) start = i + 1;
    }
    return start;
}

NameKey key_if_any(std::string_view text) { return text.empty() ? no_key : key_of(text); }

NameKey key_with(NameKey id, By by, std::string_view title) {
    return by == By::id || id == no_key ? id : key_of(title, id);
}

/// One table against the tests.
class Pairing {
public:
    /// `ids` has the shared id of the first tests, and is null if the table has no such ids.
    Pairing(const Observations& table, const std::vector<TestCase>& tests, const std::vector<NameKey>* ids)
        : table_(&table), tests_(&tests), ids_(ids), taken_(tests.size()) {}

    Matcher::Matches match(const std::function<void(std::size_t)>& doubt) && {
        matches_.assign(table_->size(), Matcher::unmatched);
        for (const By by : {By::id_and_title, By::title, By::id, By::full_name, By::display_name}) {
            if (ids_ == nullptr && (by == By::id_and_title || by == By::id)) continue;
            const std::vector<NameKey> of_rows = keys(matches_.size(), by, &Pairing::key_of_row);
            if (of_rows.empty()) continue;
            const std::vector<NameKey> of_tests = keys(taken_.size(), by, &Pairing::key_of_test);
            if (of_tests.empty()) continue;
            for_each_key(of_rows, of_tests, [&](Places rows, Places tests) { pair(by, rows, tests, doubt); });
        }
        return std::move(matches_);
    }

private:
    /// Empty if none has a key.
    [[nodiscard]] std::vector<NameKey> keys(std::size_t count, By by,
                                            NameKey (Pairing::*key)(std::size_t, By) const) const {
        std::vector<NameKey> all(count);
        for (std::size_t i = 0; i < count; ++i) all[i] = (this->*key)(i, by);
        if (std::ranges::all_of(all, [](NameKey each) { return each == no_key; })) all.clear();
        return all;
    }

    [[nodiscard]] NameKey key_of_row(std::size_t row, By by) const {
        if (matches_[row] != Matcher::unmatched) return no_key;
        const Observation seen = (*table_)[row];
        if (seen.suite) return no_key;
        switch (by) {
            case By::title: return key_if_any(seen.title);
            case By::full_name: return key_if_any(seen.full_name);
            // A display name decides only where there is no better one.
            case By::display_name: return seen.full_name.empty() ? key_if_any(seen.name) : no_key;
            default: return key_with(key_if_any(seen.id), by, seen.title);
        }
    }

    [[nodiscard]] NameKey key_of_test(std::size_t index, By by) const {
        if (taken_[index]) return no_key;
        const TestCase& test = (*tests_)[index];
        const std::string_view name = test.name;
        if (by == By::id_and_title || by == By::id)
            return key_with(index < ids_->size() ? (*ids_)[index] : no_key, by, name);
        const ObservationRef origin = test.foreknown || by == By::title ? ObservationRef() : origin_of(test);
        if (by == By::display_name)
            return key_if_any(origin ? origin->name.view() : name.substr(last_part(name)));
        return key_if_any(origin ? origin->full_name.view() : name);
    }

    /// The observation that gave a test its name.
    static ObservationRef origin_of(const TestCase& test) {
        for (const ObservationRef seen :
             {test.report, test.host_result, test.start, test.request, test.listed}) {
            if (seen && seen->title == test.name) return seen;
        }
        return {};
    }

    void pair(By by, Places rows, Places tests, const std::function<void(std::size_t)>& doubt) {
        if (rows.empty()) return;
        // A test with a result has started, whichever of its namesakes did too.
        const auto finished = [&](std::size_t test) { return (*tests_)[test].has_result(); };
        if (tests.size() > 1) std::ranges::stable_partition(tests, finished);

        // A part of a name settles it only if the order does not matter, and no test is left over.
        const auto alike = [&](std::size_t row) {
            return (*table_)[row].outcome == (*table_)[rows[0]].outcome;
        };
        const bool all = by <= By::id || (rows.size() >= tests.size() && std::ranges::all_of(rows, alike));
        const auto sure =
            all ? tests.size() : static_cast<std::size_t>(std::ranges::count_if(tests, finished));
        for (std::size_t i = 0; i < std::min(sure, rows.size()); ++i) {
            matches_[rows[i]] = static_cast<std::uint32_t>(tests[i]);
            taken_[tests[i]] = true;
        }
        for (std::size_t i = sure; sure < rows.size() && i < tests.size(); ++i) doubt(tests[i]);
    }

    const Observations* table_;
    const std::vector<TestCase>* tests_;
    const std::vector<NameKey>* ids_;
    std::vector<bool> taken_;
    Matcher::Matches matches_;
};

}  // namespace

void Matcher::add_each(const Observations& table, Slot slot) {
    for (std::size_t row = 0; row < table.size(); ++row) {
        const Observation seen = table[row];
        if (!seen.suite)
            tests_->emplace_back(TestCase{.id = seen.id, .name = seen.full_name}).*slot = table.ref(row);
    }
}

std::vector<std::pair<std::size_t, ObservationRef>> Matcher::join_by_id(const Observations& table,
                                                                        Slot slot) {
    std::vector<std::pair<std::size_t, ObservationRef>> repeats;
    if (table.empty()) return repeats;
    // Equal texts of one store are in one place.
    boost::unordered_flat_map<const char*, std::uint32_t> by_id(tests_->size());
    for (std::uint32_t i = 0; i < tests_->size(); ++i) by_id.emplace((*tests_)[i].id.view().data(), i);
    for (std::size_t row = 0; row < table.size(); ++row) {
        const Observation seen = table[row];
        const auto [known, is_new] = by_id.try_emplace(seen.id.view().data(), tests_->size());
        if (is_new) tests_->push_back({.id = seen.id, .name = seen.full_name});
        ObservationRef& held = (*tests_)[known->second].*slot;
        if (held) {
            repeats.emplace_back(known->second, table.ref(row));
        } else {
            held = table.ref(row);
        }
    }
    return repeats;
}

void Matcher::join(const Observations& table, Slot slot, Ids ids, bool may_add) {
    if (table.empty()) return;
    const Matches matches =
        Pairing(table, *tests_, ids == Ids::shared ? &shared_ids_ : nullptr).match([&](std::size_t test) {
            (*tests_)[test].in_doubt = true;
        });
    if (may_add && tests_->empty()) tests_->reserve(table.size());
    for (std::size_t row = 0; row < table.size(); ++row) {
        const Observation seen = table[row];
        std::size_t place = matches[row];
        if (place == unmatched) {
            if (!may_add || seen.suite) continue;
            place = tests_->size();
            tests_->push_back({.id = seen.id, .name = seen.title});
        }
        if (ids == Ids::shared) {
            shared_ids_.resize(tests_->size());
            if (shared_ids_[place] == no_key) shared_ids_[place] = key_if_any(seen.id);
        }
        if (ObservationRef& held = (*tests_)[place].*slot; !held) held = table.ref(row);
    }
}

Matcher::Matches Matcher::match(const Observations& table, const std::vector<TestCase>& tests) {
    return Pairing(table, tests, nullptr).match([](std::size_t /*test*/) {});
}

std::vector<std::size_t> Matcher::absent(std::size_t count, const std::function<Text(std::size_t)>& name_at,
                                         const std::vector<TestCase>& tests) {
    std::vector<NameKey> names(count);
    for (std::size_t i = 0; i < count; ++i) names[i] = key_of(name_at(i));
    std::vector<NameKey> known(tests.size());
    std::ranges::transform(tests, known.begin(), [](const TestCase& test) { return key_of(test.name); });
    std::vector<std::size_t> places;
    for_each_key(names, known, [&](Places named, Places namesakes) {
        std::ranges::copy(named.subspan(std::min(named.size(), namesakes.size())),
                          std::back_inserter(places));
    });
    std::ranges::sort(places);
    return places;
}

std::string_view without_arguments(std::string_view name) {
    return trim(name.substr(0, name.find('(', last_part(name))));
}

}  // namespace testtape
