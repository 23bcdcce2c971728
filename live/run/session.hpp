#pragma once

#include <string>
#include <vector>

#include "live/run/coordinator.hpp"
#include "live/run/recording.hpp"

namespace testtape {

/// Runs the tests of a request, or with steps, a workflow around them, into one session of the recording,
/// which it closes. Returns the signal that interrupted it, or 0. Throws Error, but only after the clean-up
/// steps.
int perform(const RunProviders& providers, const RunRequest& request, const Config& config,
            const std::vector<run::Task>& steps, RunRecording& recording);

/// Takes from testtape.toml the options, and what else the request leaves open.
void take_defaults(const Config& config, const RunProviders& providers, RunRequest& request);

/// The request of a step that runs tests.
RunRequest request_of(const WorkflowStep& step, RunRequest request);

}  // namespace testtape
