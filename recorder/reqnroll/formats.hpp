#pragma once

#include "recorder/format.hpp"

namespace testtape::reqnroll {

/// A feature file and its generated code are kept whole, and read when they are analysed.
Format feature_format();
Format generated_format();

/// The Cucumber Messages of a run.
Format messages_format();

}  // namespace testtape::reqnroll
