#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "replay/nunit/filters/evaluator.hpp"
#include "replay/nunit/model/request.hpp"

namespace testtape::nunit {

/// What the engine does with a test case.
enum class Fate : std::uint8_t {
    left_out,
    runs,
    not_asked_by_name,
    ignored,
    skipped,
    invalid,
    unbound,  ///< An explicit case of a generic method. NUnit never works out its type arguments, and fails
              ///< it.
};

struct Verdict {
    Fate fate = Fate::left_out;
    std::uint32_t decided_by =
        0;  ///< The node whose state keeps it from running: itself, or a suite above it.
};

/// Why a run does not come to its end.
struct Stop {
    std::string_view kind;  ///< One of nunit::stop.
    std::string reason;
    std::optional<TextRange> where;  ///< In the filter string or in `Where`.
};

/// What the adapter does, as far as it gets. Indices are those of the tree's nodes.
struct Prediction {
    std::string run_type;
    std::optional<std::string> filter_string;  ///< If the adapter comes to apply one.
    std::vector<std::string> input;            ///< The selection, as the adapter names it.
    std::optional<Filter> initial;
    NodeSet loaded;
    std::optional<NodeSet> found;  ///< By Explore.
    std::optional<Filter> converted;
    std::optional<Filter> final;
    std::vector<Verdict> verdicts;  ///< Empty unless the engine runs.
    std::optional<Stop> stop;

    std::string explore_reason;    ///< Why Explore's answer may surprise.
    std::string rewrite_reason;    ///< The rule that made the final filter.
    bool misread = false;          ///< The framework misread the nesting of a filter.
    std::string numeric_property;  ///< One that was taken for text, and may be a number.

    [[nodiscard]] bool finds(std::size_t node) const { return found && (*found)[node]; }
    [[nodiscard]] Fate fate_of(std::size_t node) const {
        return verdicts.empty() ? Fate::left_out : verdicts[node].fate;
    }
    [[nodiscard]] bool runs(std::size_t node) const { return fate_of(node) == Fate::runs; }
};

/// What a tree is of.
enum class Extent : std::uint8_t {
    assembly,
    explored,  ///< The answer of this very request's Explore, which is taken as it is.
};

/// The model of the adapter, with its faults. Throws Error only for a request that is past a limit.
Prediction predict(const Tree& tree, const Request& request, Extent extent = Extent::assembly);

}  // namespace testtape::nunit
