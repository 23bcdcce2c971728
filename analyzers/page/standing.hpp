#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "analyzers/diagnosis.hpp"

namespace testtape::page {

/// Where the tests of a run stand, by their indexes, since their names need not tell them apart.
class Standing {
public:
    explicit Standing(const Diagnosis& diagnosis);

    /// For each name of a finding, the test that it means; nothing if the run does not list it.
    [[nodiscard]] const std::vector<std::optional<std::size_t>>& named_by(std::size_t finding) const {
        return named_[finding];
    }

    /// An outcome, `unknown`, or where the run broke off, `running` or `waiting`.
    [[nodiscard]] std::string_view state_of(std::size_t test) const { return states_[test]; }

private:
    std::vector<std::vector<std::optional<std::size_t>>> named_;
    std::vector<std::string_view> states_;
};

}  // namespace testtape::page
