#pragma once

#include "recorder/format.hpp"

namespace testtape::vstest {

/// Reads a .runsettings file: a Fact for each element that holds a value, and the whole text as an Opaque.
Format runsettings_format();

}  // namespace testtape::vstest
