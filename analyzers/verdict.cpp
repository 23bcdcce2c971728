#include "analyzers/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>
#include "analyzers/catalogue.hpp"

namespace testtape {
namespace {

bool reports_failure(const Diagnosis* diagnosis) {
    return diagnosis->completeness.unnamed_failures > 0 ||
           std::ranges::any_of(diagnosis->run.tests, [](const TestCase& test) {
               return test.outcome == Outcome::failed && test.reported != false;
           });
}

}  // namespace

bool fails_beyond_tests(const Finding& finding) {
    const auto is_it = [&](const Rule& each) { return each.beyond_tests && each == finding.code; };
    return finding.severity == Severity::error && std::ranges::any_of(rule::all, is_it);
}

void tell_once(Finding error, std::span<Diagnosis* const> runs) {
    const auto tells = [](const Diagnosis* run) {
        return std::ranges::any_of(run->findings, fails_beyond_tests);
    };
    if (runs.empty() || std::ranges::any_of(runs, tells)) return;
    std::vector<Finding>& findings = runs.front()->findings;
    const auto milder =
        std::ranges::find_if(findings, [](const Finding& f) { return f.severity < Severity::error; });
    findings.insert(milder, std::move(error));
}

void account_for(FailingVerdict verdict, std::span<Diagnosis* const> runs) {
    if (!verdict.beyond_tests && std::ranges::any_of(runs, reports_failure)) return;
    tell_once({.code = rule::verdict_explained,
               .severity = Severity::error,
               .message = verdict.claim + ", and no failed test explains that",
               .cause = std::move(verdict.cause),
               .evidence = std::move(verdict.evidence),
               .step = "TestOutput"},
              runs);
}

Finding no_run_in_command(std::optional<std::string_view> exit_code) {
    if (exit_code.value_or("0") == "0") {
        return {
            .code = rule::tests_ran,
            .severity = Severity::error,
            .message = fmt::format("no test run was seen{}", exit_code ? ", and the exit code is 0" : ""),
            .cause = "the command found nothing to test, or ran its tests where they could not be followed"};
    }
    return {
        .code = rule::run_complete,
        .severity = Severity::error,
        .message = fmt::format("the command exited with code {} before any test run began", *exit_code),
        .cause = "the build failed, or the command or its configuration was refused. Its output says which"};
}

}  // namespace testtape
