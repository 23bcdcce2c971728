#pragma once

#include "recorder/format.hpp"

namespace testtape::nunit {

/// Reads the `D_` and `E_` dumps of the NUnit adapter, as a stream. It keeps whatever can be read of a
/// damaged one, and says where the damage is. docs/inputs.md describes the format.
Format dump_format();

}  // namespace testtape::nunit
