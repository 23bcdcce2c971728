#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/run/suite.hpp"

namespace testtape::origin {

/// Derives, from the words after `testtape run`, the command that runs one test in the same way.
class Rerun {
public:
    Rerun() = default;

    /// `targets` are those of the words that name what to run.
    Rerun(std::vector<std::string> words, const std::vector<std::string>& targets);

    /// origin::rerun, rerun_folder and options. `place` narrows the command to one suite, in place of the
    /// targets. There are none for an object that was given no words.
    [[nodiscard]] std::vector<Field> facts(const std::vector<std::string>& place = {},
                                           const std::string& variant = "") const;

    /// Adds the facts to the statements of each.
    void state_in(std::span<run::Suite> suites) const;

private:
    bool known_ = false;
    std::vector<std::string> targets_;
    std::vector<std::string> choice_;  ///< It says which tests may run, and not how.
    std::vector<std::string> options_;
};

}  // namespace testtape::origin
