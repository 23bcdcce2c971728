#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/store/namesakes.hpp"
#include "engine/store/test_case.hpp"

namespace testtape {

using Slot = ObservationRef TestCase::*;

/// Decides which observations are of one test. Providers only say which tables to join, and by what.
class Matcher {
public:
    /// What the ids in a table are good for.
    enum class Ids : std::uint8_t {
        none,    ///< They mean nothing outside their file.
        shared,  ///< The other sources that have such ids have the same.
    };

    /// For each row, the index of its test, or `unmatched`.
    using Matches = std::vector<std::uint32_t>;
    static constexpr std::uint32_t unmatched = UINT32_MAX;

    /// It adds to `tests`, which must outlive it.
    explicit Matcher(std::vector<TestCase>& tests) : tests_(&tests) {}

    /// Adds a test for each test case of a table. Its name is the full one.
    void add_each(const Observations& table, Slot slot);

    /// For the tables of one record, whose ids say it all. An unknown id is a new test. Gives the tests and
    /// rows that came to a slot that was filled before.
    std::vector<std::pair<std::size_t, ObservationRef>> join_by_id(const Observations& table, Slot slot);

    /// For a table of another source: by ids and names, the surest first. A row that fits no test is a new
    /// one if `may_add`.
    void join(const Observations& table, Slot slot, Ids ids, bool may_add);

    /// The same without changing any test. Each test gets at most one row, and suites get no test.
    static Matches match(const Observations& table, const std::vector<TestCase>& tests);

    /// Of `count` full names, the places of those that no test has, or that fewer tests have. They rise.
    static std::vector<std::size_t> absent(std::size_t count, const std::function<Text(std::size_t)>& name_at,
                                           const std::vector<TestCase>& tests);

private:
    std::vector<TestCase>* tests_;
    std::vector<NameKey> shared_ids_;  ///< Of the tests, as far as they have come.
};

/// `Shop.Cart.Add(1.5)` gives `Shop.Cart.Add`; a name with no arguments stays as it is.
std::string_view without_arguments(std::string_view name);

}  // namespace testtape
