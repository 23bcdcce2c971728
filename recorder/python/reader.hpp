#pragma once

#include "recorder/format.hpp"

namespace testtape::python {

/// A file that TEST_RUN_PIPE has named, or a copy of what went through such a pipe.
Format messages_format();

}  // namespace testtape::python
