#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/test_story.hpp"

namespace testtape {

/// What a run had in hand at one point. Two stages are alike if their texts are, and their names in any
/// order.
struct RunStage {
    std::string step;
    std::string what;  ///< With `step`, it says which stage of another run this one is held against.
    std::string text;
    std::vector<std::string> names;  ///< Of tests.
    std::string shown;               ///< For people.
};

/// The kinds of conditions and of causes, in the words of the JSON.
namespace factor {
inline constexpr std::string_view version = "version";
inline constexpr std::string_view setting = "setting";
inline constexpr std::string_view filter = "filter";
inline constexpr std::string_view tree = "tree";
inline constexpr std::string_view several = "several";  ///< Of a cause: no one of them is enough.
}  // namespace factor

/// Something that a run was given.
struct RunCondition {
    std::string_view kind;
    std::string name;
    std::string value;
    bool known = true;  ///< False if it is only assumed, because it fits the evidence.
    /// Where `value` is a range, its members. Two ranges differ only if they share none.
    std::vector<std::string> could_be;
};

/// Something that makes two runs part.
struct Cause {
    std::string_view kind;
    std::string name;
    std::string in_a;
    std::string in_b;
    bool known = true;  ///< The runs are known to differ in it, and not only assumed to.
    std::string proof;
};

/// What a provider keeps of one test, where it knows each attempt. It lives as long as the Insight.
struct KeptResult {
    const Test* test = nullptr;             ///< As it was found; null if it was not.
    const Result* result = nullptr;         ///< Of the last attempt; null if there is none.
    const Result* first_failure = nullptr;  ///< Of an earlier attempt.
    std::size_t attempts = 1;
    std::string_view worker;
};

/// Gives the name by which a test goes in both of two runs. The result lives as long as the argument.
using CommonName = std::function<std::string_view(std::string_view)>;

/// What a provider knows of one run beyond its TestRun. It owns all that it refers to, and does its work only
/// when it is asked.
class Insight {
public:
    Insight() = default;
    Insight(const Insight&) = delete;
    Insight& operator=(const Insight&) = delete;
    Insight(Insight&&) = delete;
    Insight& operator=(Insight&&) = delete;
    virtual ~Insight() = default;

    /// For the first tests of the TestRun, in their order.
    [[nodiscard]] virtual std::vector<TestStory> stories() const = 0;

    /// The same one at a time, for a provider that need not hold them all.
    virtual void each_story(const std::function<void(TestStory)>& take) const {
        for (TestStory& story : stories()) take(std::move(story));
    }

    /// In the order of the run, up to the execution of the tests. Only those that the evidence shows.
    [[nodiscard]] virtual std::vector<RunStage> stages() const = 0;

    /// They take the place of the TestRun's details of the same names.
    [[nodiscard]] virtual std::vector<RunCondition> conditions() const = 0;

    /// What makes this run, A, part from `b`: the likeliest first, and none if that is undetermined. Each is
    /// enough by itself.
    [[nodiscard]] virtual std::vector<Cause> causes(const Insight& b, const CommonName& in_a,
                                                    const CommonName& in_b) const = 0;

    /// One for each test of the TestRun, or none at all.
    [[nodiscard]] virtual std::vector<KeptResult> results() const { return {}; }
};

}  // namespace testtape
