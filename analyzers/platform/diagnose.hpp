#pragma once

#include <vector>

#include "analyzers/diagnosis.hpp"
#include "replay/platform/account.hpp"

namespace testtape::platform {

/// For a run of which the adapter left no record. `listed` is the assembly's tree, if that is known.
Diagnosis diagnose(const Account& account, std::vector<TestCase> listed);

/// Adds what the platform's side shows to the diagnosis of an adapter's own record.
void add_account(const Account& account, Diagnosis& diagnosis);

}  // namespace testtape::platform
