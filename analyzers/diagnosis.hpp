#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/store/test_run.hpp"

namespace testtape {

/// A change under which the model runs what the user meant.
struct Fix {
    std::string text;            ///< What to do, with its arguments quoted for a POSIX shell.
    std::vector<Field> changes;  ///< `filter`, `adapter`, `framework`, or a setting's path.
    std::string proof;           ///< What the replay gave.
    bool proven = false;         ///< It was replayed on the whole assembly.
};

/// A broken invariant.
struct Finding {
    std::string code;
    Severity severity = Severity::note;
    std::string message;
    std::string cause;               ///< Empty if the evidence shows none.
    std::vector<std::string> tests;  ///< Full names, one for each test case.
    std::vector<Evidence> evidence;
    std::string step;             ///< Where it went wrong; empty if no step did.
    std::string follows;          ///< The code of a finding that already tells this story.
    std::vector<Fix> fixes;       ///< The least intrusive first.
    std::string no_fix;           ///< Why none could be tried, if that is so.
    bool cause_modelled = false;  ///< The cause is the model's, which says more than a message does.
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

/// How a recorded run compares with the model.
struct Replay {
    struct Parting {
        std::string step;
        std::string what;
        std::string expected;
        std::string actual;
    };

    std::string obstacle;  ///< Why they cannot be compared; empty if they were.
    std::optional<Parting> divergence;
    bool whole_tree = false;
    std::vector<Field> fits;  ///< The versions and settings under which they agree.
};

/// What a run's list of tests is sure to hold all of. Only there does the absence of a test say something.
struct Completeness {
    bool assembly = false;  ///< Every test that there is.
    bool results = false;   ///< Every test to which the framework gave a result.
    bool reported = false;  ///< Every test whose result reached the platform.
    /// A console may leave out of its list and of its total the results that neither passed nor failed.
    bool only_decided = false;
    // The platform's counts, which a source may give without the names.
    std::optional<std::size_t> reported_count;
    std::optional<std::size_t> passed_count;
    std::optional<std::size_t> failed_count;
    std::size_t unnamed_failures = 0;  ///< Those that the platform counts, and that are not in the list.
};

/// What the names of a run's tests depend on.
struct Naming {
    std::string location;         ///< The assembly's path; empty if no source has it.
    std::string seed;             ///< Of random arguments; empty if no source has it.
    bool for_display = false;     ///< They are as a console shows them, and may lack their classes.
    std::vector<Field> shown_as;  ///< By full name, each display name that is not its end.
};

class Explainer;

struct Diagnosis {
    TestRun run;
    std::vector<std::string> headline;  ///< Phrases that say what kind of run this was.
    std::vector<StoryLine> story;
    std::vector<Finding> findings;  ///< The gravest first.
    std::vector<Undetermined> undetermined;
    std::optional<Replay> replay;  ///< Only where it was asked for.
    Completeness completeness;
    Naming naming;
    std::shared_ptr<const Explainer> explainer;  ///< Null if the provider knows no more than `run` says.

    /// The first finding with this code; null if there is none.
    [[nodiscard]] Finding* find(std::string_view code);

    /// Takes an invariant off the list of the undetermined.
    void settle(std::string_view code);
};

// The words of the JSON contract.
std::string_view name_of(Severity severity);
std::string_view name_of(Known known);
std::string_view name_of(Outcome outcome);

}  // namespace testtape
