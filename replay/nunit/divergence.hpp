#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/nunit/adapter_run.hpp"
#include "replay/nunit/model/prediction.hpp"

namespace testtape::nunit {

/// The first place at which a recorded run and a prediction part.
struct Divergence {
    /// In the order of a run.
    enum class Stage : std::uint8_t { run_type, initial, found, converted, final, results };

    Stage stage = Stage::run_type;
    std::string expected;
    std::string actual;
    std::vector<std::string> tests;  ///< That one side has and the other lacks.
    std::uint32_t line = 0;

    [[nodiscard]] std::string_view step() const;
    [[nodiscard]] std::string_view what() const;
};

/// Compares as far as the dump goes. With `Extent::explored`, results outside the tree are left out.
std::optional<Divergence> first_divergence(const AdapterRun& run, const Tree& tree, Extent extent,
                                           const Prediction& prediction);

/// `10 tests, with A` and `9 tests, with B`; nothing if the two hold the same names equally often.
std::optional<Divergence> compare_names(std::vector<std::string_view> expected,
                                        std::vector<std::string_view> actual, std::string_view noun);

}  // namespace testtape::nunit
