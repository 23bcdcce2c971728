#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/store/observations.hpp"

namespace testtape {

/// One test case of a run: what each source states of it, and the verdict that follows. The Matcher fills in
/// the first, and `judge` the second. An empty optional means that the evidence does not say.
struct TestCase {
    Text id;
    Text name;

    // In the order of a run:
    ObservationRef request;  ///< The caller named it.
    ObservationRef listed;   ///< The platform's discovery gave it.
    ObservationRef found;    ///< The framework's discovery for this run gave it.
    ObservationRef start;
    ObservationRef first_failure;  ///< Of an attempt before the last.
    ObservationRef finish;         ///< Its result in the framework's own record,
    ObservationRef host_result;    ///< as a host or an engine had it,
    ObservationRef report;         ///< and as it reached the platform.

    std::uint8_t attempts = 1;
    bool on_request = false;        ///< It runs only when it is asked for by itself.
    bool foreknown = false;         ///< The framework's own record or tree has it.
    bool in_doubt = false;          ///< An observation that fits several tests may be of this one.
    bool spread = false;            ///< Its first failure came from spreading its suite over hosts.
    std::optional<bool> passed_on;  ///< By the framework's own record, its result went on to the platform.

    std::optional<Outcome> outcome;
    std::optional<bool> asked;     ///< The user's filter or selection covers it.
    std::optional<bool> executed;  ///< Its body ran.
    std::optional<bool> reported;  ///< Its result reached the platform.

    [[nodiscard]] bool has_result() const { return finish || host_result || report; }
    [[nodiscard]] bool ran() const { return executed == true; }
    [[nodiscard]] bool failed() const { return outcome == Outcome::failed; }
    [[nodiscard]] bool is_flaky() const { return first_failure && outcome == Outcome::passed && !spread; }

    /// The result that gives the outcome, if any does.
    [[nodiscard]] ObservationRef result() const;
    [[nodiscard]] std::optional<Ticks> duration() const;
    /// Of a failure, or the reason for another outcome.
    [[nodiscard]] std::string_view message() const;
    /// Why it was not asked for, as a clause; empty unless the source says so.
    [[nodiscard]] std::string_view left_out() const;
};

/// What the sources of a run are sure to show. Only there does it mean something that they are silent.
struct Shown {
    bool requests = false;    ///< Each test that was asked for.
    bool executions = false;  ///< Each test that began.
    bool reports = false;     ///< Each result that reached the platform.
    bool exclusions = false;  ///< A test that was not asked for did not run, unless it has a result.
    bool bodies = false;      ///< A start is that of the test's body.
    bool strangers = false;   ///< Some results fit no foreknown test, and may be theirs under other names.
};

/// The one routine that says what happened to a test. It may be called again when more has been matched.
void judge(TestCase& test, const Shown& shown);

}  // namespace testtape
