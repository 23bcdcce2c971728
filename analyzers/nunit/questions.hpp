#pragma once

#include <memory>
#include <vector>

#include "analyzers/model.hpp"
#include "analyzers/nunit/study.hpp"
#include "replay/nunit/joined_runs.hpp"

namespace testtape::nunit {

std::unique_ptr<Model> make_model();

/// The runs that a question is about.
struct Studies {
    std::shared_ptr<const JoinedRuns> files;  ///< They refer to it.
    std::vector<Study> all;
};

/// Throws Error as a Model does.
Studies studies_for(const Question& question);

}  // namespace testtape::nunit
