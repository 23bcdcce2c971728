#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/nunit/changes.hpp"
#include "replay/nunit/rederivation.hpp"

namespace testtape::nunit {

/// A run, recorded or predicted, with what the model makes of it. It refers to the dumps of its files.
struct Study {
    AdapterRun run;
    std::shared_ptr<const Derivation> derivation;  ///< Null if the model has too little to go on.
    std::shared_ptr<const Dumps> predicted;        ///< Owns the events of a predicted run.
};

Study study_as_recorded(const RunFiles& run_files);

/// The run that a prediction is of.
Study study_of(Derivation made, const std::string& source_name);

/// Throws Error if the files show no tree, or too little of the request. Adds what it assumed to `notices`.
Study study_as_predicted(const RunFiles& run_files, const Changes& changes,
                         std::vector<std::string>& notices);

/// As recorded if the files show a run and nothing is changed; otherwise as predicted.
Study study(const RunFiles& run_files, const Changes& changes, std::vector<std::string>& notices);

}  // namespace testtape::nunit
