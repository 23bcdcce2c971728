#pragma once

#include <optional>

#include "replay/nunit/model/dialects.hpp"

namespace testtape::nunit {

/// What a request means to the one who made it, apart from any fault of the adapter.
struct Intent {
    NodeSet matched;   ///< The test cases that it covers.
    NodeSet must_run;  ///< Those of them that can run, without the explicit ones that were not meant.
    NodeSet may_run;   ///< The same, and the explicit ones on which users differ.

    /// Whether the run executes what it must and nothing else, and reports it all.
    [[nodiscard]] bool is_met_by(const Tree& tree, const Prediction& prediction) const;
};

/// Each clause of a filter string means what VSTest reads, unless that matches nothing and NUnit's reading
/// does. Where and a filter string both apply. Nothing if the request cannot be read. `explicit_wanted` makes
/// a selection of explicit and ordinary tests mean both.
std::optional<Intent> intent_of(const Request& request, const Tree& tree, bool explicit_wanted = false);

/// The test cases that `Where` covers, as the newest adapter and framework read it. Nothing without one.
std::optional<NodeSet> matched_by_where(const Request& request, const Tree& tree);

}  // namespace testtape::nunit
