#pragma once

#include "analyzers/nunit/verdicts.hpp"
#include "replay/nunit/rederivation.hpp"

// Selections that do not survive as the filter string that Microsoft.Testing.Platform makes of them.

namespace testtape::nunit {

/// input-found
void check_selected_names(const AdapterRun& run, const Derivation& derivation, Verdicts& verdicts);

/// For an editor's run in which the adapter never came to an assembly. It then writes no dump, and nothing
/// shows the selection, so this looks among the listed tests for names that would do it. `listing` may be
/// null.
void explain_unread_selection(const platform::RunSources& sources, Request request, const AdapterRun* listing,
                              Diagnosis& diagnosis);

}  // namespace testtape::nunit
