#pragma once

#include "recorder/format.hpp"

// The result files of test runners. Each document gives a session, with a run for each assembly in it.

namespace testtape::results {

Format trx_format();
Format nunit2_format();
Format nunit3_format();
Format xunit_format();
Format junit_format();

}  // namespace testtape::results
