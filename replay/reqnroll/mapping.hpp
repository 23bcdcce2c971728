#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "replay/reqnroll/feature.hpp"
#include "replay/reqnroll/generated.hpp"

namespace testtape::reqnroll {

/// A generated test, or one row of it.
struct Target {
    std::string method;
    bool parameterized = false;
    std::optional<std::size_t> row;        ///< In Scenario::rows.
    std::optional<std::size_t> attribute;  ///< Counts the method's row attributes from 0.
};

/// A feature and its generated tests. A scenario is resolved when it is first asked for. One thread at a
/// time.
class Mapping {
public:
    /// `generated` is null before the first build. Throws Error, naming the line, for a broken feature.
    Mapping(std::string_view feature_text, std::shared_ptr<const Generated> generated);

    [[nodiscard]] const Feature& feature() const { return feature_; }
    [[nodiscard]] const Generated* generated() const { return generated_.get(); }

    /// Those of rows come last, in the order of the rows. Empty if the scenario was not built.
    [[nodiscard]] const std::vector<Target>& targets_of(std::size_t scenario) const;

    /// The row's own; or else the whole method, unless the generator has left the row out.
    [[nodiscard]] std::span<const Target> targets_of(std::size_t scenario, const Row& row) const;

    /// Those of a row if the lines are just that row's, and otherwise all of the scenario's.
    [[nodiscard]] std::span<const Target> targets_in(std::size_t scenario, std::uint32_t first,
                                                     std::uint32_t last) const;

    /// `Shop.CartFeature.AddOne`
    [[nodiscard]] std::string name_of(const Target& target) const;

private:
    std::shared_ptr<const Generated> generated_;
    Feature feature_;
    mutable std::unordered_map<std::size_t, std::vector<Target>> resolved_;
};

/// One text for the cells, by which equal rows are found.
std::string key_of_cells(std::span<const std::string> cells);

}  // namespace testtape::reqnroll
