#pragma once

#include <span>
#include <string>

#include "analyzers/reqnroll/outcomes.hpp"

// The answer of `scenarios`.

namespace testtape::reqnroll {

std::string listing_as_text(std::span<const Excerpt> excerpts, const LastOutcomes& outcomes);
std::string listing_as_json(std::span<const Excerpt> excerpts, const LastOutcomes& outcomes);

/// The scenarios that are to be listed, by their indexes.
std::vector<std::size_t> scenarios_of(const Excerpt& excerpt);

/// The rows that are to be listed.
std::span<const Row> rows_of(const Excerpt& excerpt, const Scenario& scenario);

}  // namespace testtape::reqnroll
