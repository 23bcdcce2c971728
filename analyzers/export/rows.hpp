#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/analysis.hpp"
#include "analyzers/explainer.hpp"
#include "analyzers/failure/frames.hpp"
#include "engine/store/result_details.hpp"

// What every format is written from. It refers to the report, and copies none of its text.

namespace testtape::exports {

enum class Status : std::uint8_t {
    passed,
    failed,
    skipped,
    inconclusive,  ///< It has a result that is none of those.
    not_run,
    unknown,  ///< The evidence does not say what became of it.
};

std::string_view name_of(Status status);

/// Whichever two of the three a source gives settle the third. A time that no run can have is left out.
struct Timing {
    std::optional<Instant> start;
    std::optional<Instant> end;  ///< Not before `start`, and known exactly if that is.
    std::optional<Ticks> duration;

    static Timing of(std::optional<Instant> start, std::optional<Instant> end, std::optional<Ticks> duration);

    /// Grows to hold `other` too.
    void cover(const Timing& other);
};

struct Attempt {
    Timing timing;
    std::string_view message;
    std::string_view stack_trace;
    std::string_view output;
    std::string_view label;  ///< Result::label

    /// `timeout`, `crash`, the name of an exception, and so on; empty if nothing tells.
    [[nodiscard]] std::string failure_type() const;
};

/// One test case.
struct Row {
    std::string_view name;
    std::string_view fixture;  ///< The start of the name, before a dot; may be empty.
    Status status = Status::unknown;
    std::optional<bool> executed;
    std::optional<bool> reported;
    bool unreported = false;  ///< It has a result, which never reached the platform.
    bool unasked = false;     ///< It ran, though the request excludes it.
    Attempt last;
    std::optional<Attempt> first_failure;  ///< Of an earlier attempt.
    std::size_t attempts = 1;
    std::string_view worker;
    std::span<const std::string> attachments;
    failure::Frame declared;
    const FailedStep* step = nullptr;

    [[nodiscard]] std::string_view short_name() const {
        return fixture.empty() ? name : name.substr(fixture.size() + 1);
    }
    [[nodiscard]] bool is_flaky() const { return first_failure && status == Status::passed; }

    /// The step that stopped, or else the test's declaration. Its file is as the evidence names it.
    [[nodiscard]] failure::Frame place() const {
        return step != nullptr ? failure::Frame{step->file, step->line} : declared;
    }

    /// A line for each of `unreported` and `unasked`, for the formats that have no place for them.
    [[nodiscard]] std::string notes() const;
};

struct Tally {
    std::array<std::size_t, 6> by_status{};
    std::size_t tests = 0;
    std::size_t flaky = 0;
    std::size_t unreported = 0;

    [[nodiscard]] std::size_t operator[](Status status) const {
        return by_status.at(static_cast<std::size_t>(status));
    }
    void add(const Row& row);
    void add(const Tally& other);
};

/// One run: the tests that have a result, or that should have one.
class Suite {
public:
    Suite(const Report& report, std::size_t index);

    [[nodiscard]] const Diagnosis& diagnosis() const { return report_->runs[index_]; }
    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] const Tally& tally() const { return tally_; }
    [[nodiscard]] const Timing& timing() const { return timing_; }

    /// The same for the same results, at the same place among the runs.
    [[nodiscard]] const std::string& id() const { return id_; }

    /// The results that a source counts and does not name, as a console does with those that passed. Such
    /// failures are not among them: each is a row.
    [[nodiscard]] std::size_t unnamed() const { return unnamed_; }

    /// The errors that fail a run beyond its tests, and if no test failed, all errors. A format that knows
    /// only tests makes a failed one of each, since a build server must not show a run as green that broke
    /// off.
    [[nodiscard]] std::vector<const Finding*> unshown_errors() const;

    /// Rows are made as they are asked for, and last only for the call.
    void for_each(const std::function<void(const Row&)>& take) const;

private:
    [[nodiscard]] Row row_of(std::size_t test, const ResultDetails& details) const;

    const Report* report_;
    std::size_t index_;
    std::vector<std::size_t> tests_;  ///< Those of the run that are rows.
    RunResults results_;
    Tally tally_;
    Timing timing_;
    std::string id_;
    std::size_t unnamed_ = 0;
};

struct Results {
    std::vector<Suite> suites;
    Tally tally;
    Timing timing;
    std::string id;
};

/// Leaves out the runs that only list tests.
Results results_of(const Report& report);

/// All that `explain` prints of a finding below its message.
std::string details_of(const Finding& finding);

/// 32 hexadecimal digits that depend on nothing but the text.
std::string id_of(std::string_view text);

}  // namespace testtape::exports
