#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "analyzers/explainer.hpp"
#include "analyzers/run/origin.hpp"

// Two sets of runs, A and B, held against each other. Start reading here.

namespace testtape::diff {

/// The earliest step at which two runs differ.
struct Parting {
    std::string step;
    std::string what;
    std::string in_a;
    std::string in_b;
    std::vector<std::string> only_in_a;  ///< Names of tests.
    std::vector<std::string> only_in_b;
};

struct TestChange {
    enum class Kind : std::uint8_t { changed, vanished, appeared };

    const TestCase* a = nullptr;  ///< Null if it appeared,
    const TestCase* b = nullptr;  ///< or if it vanished.
    bool left_out = false;        ///< It differs only in that one run was not asked for it.

    [[nodiscard]] Kind kind() const {
        if (a == nullptr) return Kind::appeared;
        return b == nullptr ? Kind::vanished : Kind::changed;
    }

    /// The fuller of its names.
    [[nodiscard]] std::string_view name() const {
        return b == nullptr || (a != nullptr && a->name.size() >= b->name.size()) ? a->name : b->name;
    }
};

/// A condition in which the runs are known to differ. By itself it is only a remark.
struct Difference {
    std::string_view kind;
    std::string name;
    std::string in_a;
    std::string in_b;
};

/// Beside the kinds in `factor`.
inline constexpr std::string_view code_factor = "code";

struct RunComparison {
    const Diagnosis* a = nullptr;  ///< Null if only B has the run,
    const Diagnosis* b = nullptr;  ///< or only A.
    std::optional<Parting> parting;
    std::vector<Cause> causes;  ///< The likeliest first.
    std::string no_cause;       ///< Why the cause of a parting is undetermined, if it is.
    std::vector<Difference> differences;
    run::CodeChange code;
    std::vector<TestChange> tests;
    std::size_t tests_alike = 0;
    std::vector<std::string> remarks;  ///< What could not be compared, and what was taken to be the same.
    bool idle = false;  ///< One side lacks the run, which had no result that this side could show.

    bool partial = false;       ///< One side neither names nor counts all of its results.
    bool undetermined = false;  ///< So much so, that nothing could be compared.

    [[nodiscard]] bool alike() const {
        return idle || (a != nullptr && b != nullptr && !parting && !undetermined);
    }
    [[nodiscard]] const std::string& assembly() const {
        return (a != nullptr && (b == nullptr || !a->run.assembly.empty()) ? a : b)->run.assembly;
    }
};

/// Pairs the runs by assembly, and compares each pair. The result refers to both reports.
std::vector<RunComparison> compare(const Report& a, const Report& b,
                                   const run::CommitChanges& between_commits = {});

}  // namespace testtape::diff
