#include "engine/store/test_case.hpp"

#include <algorithm>

#include "engine/support/text.hpp"

#include "schemas/result_words.hpp"

namespace testtape {
namespace {

/// A host's log may only show that there was a result.
ObservationRef if_it_has_outcome(ObservationRef result) {
    return result && result->label != result_words::without_outcome ? result : ObservationRef();
}

bool is_passed_over(const Observation& result, const TestCase& test) {
    using namespace result_words;
    const RunState state = test.found && !test.finish ? test.found->state : result.state;
    return state > RunState::on_request || result.outcome == Outcome::not_run || result.is_of_assembly() ||
           std::ranges::count(before_body, result.label.view()) > 0 ||
           std::ranges::count(sites_before_body, result.fields[site]) > 0 ||
           (!test.finish && result.message.starts_with(failed_fixture)) ||
           (state == RunState::on_request && contains(result.message, unbound_method));
}

std::optional<bool> body_ran(const TestCase& test) {
    // The nearer a result is to the framework, the more it says.
    const ObservationRef inner = test.finish ? test.finish : if_it_has_outcome(test.host_result);
    const Observation result = inner ? *inner : *test.report;
    if (is_passed_over(result, test)) return false;
    if (std::ranges::count(result_words::if_started, result.label.view()) > 0)
        return test.start ? std::optional(true) : std::nullopt;
    // A framework's own record marks each test that it passes over.
    const bool ran = test.finish || result.outcome == Outcome::passed || result.outcome == Outcome::failed ||
                     std::ranges::count(result_words::in_body, result.label.view()) > 0;
    return ran ? std::optional(true) : std::nullopt;
}

}  // namespace

ObservationRef TestCase::result() const {
    return finish ? finish : if_it_has_outcome(report ? report : host_result);
}

std::optional<Ticks> TestCase::duration() const {
    const ObservationRef deciding = result();
    return deciding ? deciding->duration : std::nullopt;
}

std::string_view TestCase::message() const {
    const ObservationRef deciding = result();
    return deciding ? deciding->message.view() : left_out();
}

std::string_view TestCase::left_out() const { return found ? found->fields[run::field::left_out] : ""; }

void judge(TestCase& test, const Shown& shown) {
    if (!test.asked && (test.request || (shown.requests && !test.has_result())))
        test.asked = static_cast<bool>(test.request);
    const bool excluded = shown.exclusions && test.asked == false;

    if (const ObservationRef result = test.result()) {
        // A prediction says that a body runs, and not how it ends.
        if (!test.finish || !result->status.empty()) test.outcome = result->outcome;
        test.executed = body_ran(test);
    } else if ((shown.executions || excluded) && !test.start) {
        test.outcome = Outcome::not_run;
        test.executed = false;
    } else if (shown.executions && shown.bodies) {
        test.executed = true;
    }

    if (test.report) {
        test.reported = test.report->label != run::label::unreached;
    } else if (excluded || (shown.reports && !test.in_doubt && !(shown.strangers && test.foreknown))) {
        test.reported = false;
    } else {
        test.reported = test.passed_on;
    }
}

}  // namespace testtape
