#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <vector>

// The search for the tests on which the result of one test, the subject, depends. It knows tests as numbers,
// and the world as a Lab.

namespace testtape::bisect {

/// In the order in which they run.
using Tests = std::vector<std::size_t>;

enum class Fate : std::uint8_t { unknown, passed, failed };

/// The work of one new host.
struct Trial {
    std::vector<Tests> rounds;  ///< In each, these tests run and then the subject.
    bool native = false;  ///< Of one round. The framework picks the order, and may run tests side by side.
};

struct Sighting {
    std::vector<Fate> fates;  ///< The subject's, in each round.
    bool overlapped = false;  ///< Tests ran side by side.
};

class Lab {
public:
    class Cancelled : public std::exception {};

    /// Runs the trials side by side. Throws Cancelled.
    virtual std::vector<Sighting> run(std::span<const Trial> trials) = 0;

    /// How many trials of some of these tests may run side by side.
    [[nodiscard]] virtual std::size_t width(const Tests& tests) const = 0;

protected:
    ~Lab() = default;
};

struct Question {
    std::vector<Tests> orders;  ///< What to run before the subject, the most promising first.
    bool first_failed = false;  ///< The subject is known to have failed after the first of them.
    Tests crowd;                ///< The others of a run in which it failed.
    bool repeats = true;        ///< A trial may have several rounds.
};

enum class Verdict : std::uint8_t {
    no_result,    ///< The trials cannot tell.
    broken,       ///< It passes alone, and fails after the culprits.
    needs,        ///< It fails alone, and passes after them.
    fails_alone,  ///< And after any others.
    random,       ///< Equal trials end differently.
    lingers,      ///< Its result changed for good, in every later host.
    race,         ///< It fails only while tests run side by side.
    whole_run,    ///< It fails only when the framework has all the tests in one request.
    passes,       ///< In every trial.
};

struct Answer {
    Verdict verdict = Verdict::no_result;
    Tests culprits;  ///< The smallest set that has changed the subject's result.
    /// The search has ended by itself. Then none of the culprits can be left out, and their effect is
    /// confirmed.
    bool settled = false;
    bool overlapped = false;  ///< The framework was seen to run tests side by side.
    std::size_t passes = 0;   ///< Of the subject, in all rounds.
    std::size_t failures = 0;
};

/// An effect that takes more tests than this is one of their number, and is not narrowed further.
inline constexpr std::size_t most_culprits = 8;

/// One culprit among n tests takes log2(n) + 4 trials, and each further one 2 log2(n) + 4 more.
Answer search(const Question& question, Lab& lab);

}  // namespace testtape::bisect
