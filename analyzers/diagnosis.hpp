#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "replay/test_run.hpp"

namespace testtape {

/// A broken invariant.
struct Finding {
    std::string code;
    Severity severity = Severity::note;
    std::string message;
    std::string cause;               ///< Empty if the evidence shows none.
    std::vector<std::string> tests;  ///< Full names, one for each test case.
    std::vector<Evidence> evidence;
    std::string step;     ///< Where it went wrong; empty if no step did.
    std::string follows;  ///< The code of a finding that already tells this story.
};

/// An invariant that applies, and that the evidence can neither confirm nor refute.
struct Undetermined {
    std::string code;
    std::string needs;
};

/// One step of a run, for people.
struct StoryLine {
    /// What the step settles about the tests.
    enum class Settles : std::uint8_t { nothing, execution, reporting };

    std::string step;
    std::string label;
    std::string what;
    std::string result;
    Settles settles = Settles::nothing;
};

struct Diagnosis {
    TestRun run;
    std::vector<std::string> headline;  ///< Phrases that say what kind of run this was.
    std::vector<StoryLine> story;
    std::vector<Finding> findings;  ///< The gravest first.
    std::vector<Undetermined> undetermined;
};

// The words of the JSON contract.
std::string_view name_of(Severity severity);
std::string_view name_of(Known known);
std::string_view name_of(Outcome outcome);

}  // namespace testtape
