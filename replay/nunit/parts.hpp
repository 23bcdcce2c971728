#pragma once

#include <vector>

#include "replay/nunit/adapter_run.hpp"

// The makers of an AdapterRun's parts, in the order in which they are called. Each reads only the earlier
// parts.

namespace testtape::nunit {

Integrity check_integrity(const Dump& dump, const Filters& filters);
End find_end(const AdapterRun& run);
ListingCheck check_listing(const AdapterRun& run);
Scenario find_scenario(const AdapterRun& run);
void match_tests(AdapterRun& run);
std::string label_of_selection(const AdapterRun& run);
Rewrite find_rewrite(const AdapterRun& run);
std::vector<ChainStep> build_call_chain(const AdapterRun& run);

/// The number in one of a dump's facts.
std::optional<std::size_t> count_in(const Dump& dump, std::string_view group, std::string_view name);

}  // namespace testtape::nunit
