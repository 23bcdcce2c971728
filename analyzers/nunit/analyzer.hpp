#pragma once

#include <memory>

#include "analyzers/analysis.hpp"
#include "replay/nunit/adapter_run.hpp"

namespace testtape::nunit {

std::unique_ptr<Analyzer> make_analyzer();

Diagnosis diagnose(const AdapterRun& run);

}  // namespace testtape::nunit
