#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/nunit/divergence.hpp"
#include "replay/nunit/known_tree.hpp"

namespace testtape::nunit {

/// A request, the tree that it was put to, and what the model makes of the two.
struct Derivation {
    KnownTree known;
    Request request;
    Prediction prediction;

    // For a recorded run:
    std::optional<Divergence> divergence;  ///< Under the request that comes closest, if none fits.
    /// Under the settings that were given, if it takes others to fit.
    std::optional<Divergence> divergence_as_given;
    std::vector<Field> assumed;  ///< The settings that had to differ from those given, or from the defaults.

    [[nodiscard]] const Tree& tree() const { return *known.tree; }
    [[nodiscard]] Extent extent() const { return known.whole ? Extent::assembly : Extent::explored; }

    /// Whether the prediction can speak for the run.
    [[nodiscard]] bool holds() const;
};

/// What a dump and its settings say was asked for, with the newest adapter that could have written the dump.
Request request_of(const AdapterRun& run);

/// Why a run cannot be derived again; empty if it can.
std::string obstacle_to_replay(const AdapterRun& run);

/// Looks for the request under which the model does what the run did, changing as few settings as it can.
/// Nothing if there is an obstacle.
std::optional<Derivation> rederive(const AdapterRun& run);

/// The values of AssemblySelectLimit that fit. They are one stretch, since each count is either above it or
/// not.
struct LimitRange {
    std::size_t low = 0;
    std::optional<std::size_t> high;

    /// Empty if any value fits.
    [[nodiscard]] std::string text() const;
};

LimitRange limits_that_fit(const AdapterRun& run, const Derivation& derivation);

/// For each setting that the evidence narrows down, and for the adapter, the values that fit while the others
/// stay.
std::vector<Field> values_that_fit(const AdapterRun& run, const Derivation& derivation);

}  // namespace testtape::nunit
