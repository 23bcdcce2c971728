#include "live/run/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "analyzers/test_story.hpp"
#include "engine/secrets/secrets.hpp"
#include "engine/support/text.hpp"
#include "live/terminal.hpp"

namespace testtape {
namespace {

bool has_any(const Test& test, const std::vector<Field>& traits) {
    return std::ranges::any_of(traits, [&](const Field& wanted) {
        return std::ranges::any_of(test.properties, [&](const Field& own) {
            return equal_ignoring_case(own.name, wanted.name) &&
                   upper_cased(own.value) == upper_cased(wanted.value);
        });
    });
}

std::string traits_text(const std::vector<Field>& traits) {
    std::vector<std::string> pairs;
    pairs.reserve(traits.size());
    for (const auto& [name, value] : traits) pairs.push_back(fmt::format("{}={}", name, value));
    return fmt::to_string(fmt::join(pairs, " or "));
}

/// A test goes by its own name, its method's and its fixture's.
std::array<std::string_view, 3> names_of_item(const run::Item& item) {
    const std::string_view name = item.test.full_name;
    const std::size_t after_fixture = name.starts_with(item.fixture) ? item.fixture.size() : 0;
    return {name, trim(name.substr(0, name.find_first_of("([", after_fixture))), item.fixture};
}

/// Each name that an item goes by, with the next wider one.
using KnownNames = std::map<std::string_view, std::string_view>;

/// For a name that none has in full.
std::string_view name_meant(std::string_view query, const KnownNames& known) {
    std::vector<std::string_view> all;
    for (const auto& [name, wider] : known) {
        // We show a name without its secrets, and with escapes for its control characters.
        if (printable(secrets::known().masked(std::string(name), secrets::Text::name)) == query) return name;
        all.push_back(name);
    }
    std::vector<std::string_view> meant = names_meant(query, all);
    const std::set<std::string_view> fitting(meant.begin(), meant.end());
    std::erase_if(meant, [&](std::string_view name) {
        return known.at(name) != name && fitting.contains(known.at(name));
    });
    if (meant.size() == 1) return meant.front();
    // A row that appears only at run time, or whose arguments are others each time, is not listed.
    if (const std::size_t row = query.find_first_of("(["); meant.empty() && row != npos && row > 0) {
        const std::string_view method = name_meant(trim(query.substr(0, row)), known);
        tell(fmt::format("no such row is listed before the run, so all rows of {} run", method));
        return method;
    }
    return tests_meant(query, meant.empty() ? all : meant, 1).front();
}

/// A test that runs only on request does when it is named, or when nothing else is asked for.
void release_requested(run::Suite& suite, const Choice& choice, const std::set<std::string_view>& names) {
    const bool narrowed = !choice.categories.empty() || !choice.traits.empty() || !choice.names.empty();
    const bool only_such = narrowed && std::ranges::none_of(suite.items, &run::Item::is_to_run);
    for (run::Item& item : suite.items) {
        const bool requested = only_such || choice.failed || names.contains(item.test.full_name);
        if (requested && item.test.state == RunState::on_request) item.withheld.clear();
    }
}

}  // namespace

std::string Choice::text() const {
    std::vector<std::string> parts;
    if (filter) parts.push_back(*filter);
    if (!categories.empty()) parts.push_back(fmt::format("category {}", fmt::join(categories, " or ")));
    if (!traits.empty()) parts.push_back("trait " + traits_text(traits));
    if (!names.empty()) parts.push_back(names.size() == 1 ? names.front() : counted(names.size(), "name"));
    if (failed) parts.emplace_back("the tests that failed last");
    if (affected) parts.emplace_back("the tests that changes affect");
    return fmt::to_string(fmt::join(parts, ", and "));
}

void narrow(run::Suite& suite, const Choice& choice, const std::vector<bool>& failed_last) {
    std::vector<Field> categories;
    categories.reserve(choice.categories.size());
    for (const std::string& category : choice.categories) categories.push_back({"Category", category});
    const std::set<std::string_view> names(choice.names.begin(), choice.names.end());
    for (std::size_t i = 0; i < suite.items.size(); ++i) {
        run::Item& item = suite.items[i];
        if (!item.left_out.empty()) continue;
        if (!categories.empty() && !has_any(item.test, categories)) {
            item.left_out = fmt::format("it is not of the category {}", fmt::join(choice.categories, " or "));
        } else if (!choice.traits.empty() && !has_any(item.test, choice.traits)) {
            item.left_out = "it lacks the trait " + traits_text(choice.traits);
        } else if (!names.empty() && std::ranges::none_of(names_of_item(item),
                                                          [&](auto name) { return names.contains(name); })) {
            item.left_out = "it is not among the tests that were named";
        } else if (choice.failed && !failed_last[i]) {
            item.left_out = "it did not fail in its last run";
        }
    }
    release_requested(suite, choice, names);
}

bool goes_by(const run::Item& item, std::string_view name) {
    return std::ranges::count(names_of_item(item), name) > 0;
}

void resolve_names(std::span<const run::Suite> suites, Choice& choice) {
    if (choice.names.empty()) return;
    KnownNames known;
    for (const run::Suite& suite : suites) {
        for (const run::Item& item : suite.items) {
            const auto [own, method, fixture] = names_of_item(item);
            known.insert({{fixture, fixture}, {method, fixture}, {own, method}});
        }
    }
    for (std::string& name : choice.names) {
        if (!known.contains(name)) name = std::string(name_meant(name, known));
    }
}

}  // namespace testtape
