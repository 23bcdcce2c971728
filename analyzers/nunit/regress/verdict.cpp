#include "analyzers/nunit/regress/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "analyzers/reports/text.hpp"
#include "engine/support/text.hpp"

namespace testtape::nunit {
namespace {

using enum CaseVerdict::Kind;

std::string side_by_side(std::string_view what, std::string_view expected, std::string_view actual) {
    return fmt::format("{}\n  expected  {}\n  actual    {}", what, printable(expected), printable(actual));
}

std::string difference(std::string_view what, std::string_view noun, const Expectation::Names& expected,
                       const Expectation::Names& actual) {
    if (!expected) return {};
    if (!actual) return side_by_side(what, counted(expected->size(), noun), "undetermined");
    const auto parted =
        compare_names({expected->begin(), expected->end()}, {actual->begin(), actual->end()}, noun);
    return parted ? side_by_side(what, parted->expected, parted->actual) : "";
}

std::size_t count_of(const std::vector<CaseVerdict>& verdicts, CaseVerdict::Kind kind) {
    return static_cast<std::size_t>(std::ranges::count(verdicts, kind, &CaseVerdict::kind));
}

}  // namespace

Expectation outcome_of(const Report& report) {
    std::vector<std::string> executed;
    std::vector<std::string> unreported;
    std::vector<std::string> findings;
    bool settled = true;
    for (const Diagnosis& diagnosis : report.runs) {
        for (const Finding& finding : diagnosis.findings) findings.push_back(finding.code);
        settled &= diagnosis.run.complete || !diagnosis.run.tests.empty();
        for (const TestCase& test : diagnosis.run.tests) {
            settled &= test.executed.has_value();
            if (test.executed == true) executed.push_back(test.name);
            if (test.executed == true && test.reported == false) unreported.push_back(test.name);
        }
    }
    for (auto* names : {&executed, &unreported, &findings}) std::ranges::sort(*names);
    if (!settled) return {.findings = findings};
    return {executed, unreported, findings};
}

std::string first_difference(const Expectation& expected, const Report& report) {
    for (const Diagnosis& diagnosis : report.runs) {
        const auto& parted = diagnosis.replay ? diagnosis.replay->divergence : std::nullopt;
        const bool foreseen =
            expected.findings && std::ranges::any_of(*expected.findings, [](const std::string& code) {
                return code.ends_with("-replays");
            });
        if (parted && !foreseen)
            return side_by_side(
                fmt::format("the recording and the model part in {}: {}", parted->step, parted->what),
                parted->expected, parted->actual);
    }
    const Expectation actual = outcome_of(report);
    for (const std::string& text :
         {difference("the tests that are executed", "test", expected.executed, actual.executed),
          difference("the tests that are executed and never reported", "test", expected.unreported,
                     actual.unreported),
          difference("the findings", "finding", expected.findings, actual.findings)}) {
        if (!text.empty()) return text;
    }
    const std::string told = expected.says ? testtape::as_text(report, {.all = true}) : "";
    for (const std::string& phrase : expected.says.value_or(std::vector<std::string>())) {
        if (!contains(told, phrase)) return side_by_side("the diagnosis", phrase, "it does not say so");
    }
    return {};
}

std::string as_text(const std::vector<CaseVerdict>& verdicts) {
    std::string text;
    for (const auto& [name, kind, said] : verdicts) {
        if (kind != agrees)
            text += fmt::format("{} {}: {}\n", printable(name),
                                kind == differs   ? "differs"
                                : kind == skipped ? "skipped"
                                                  : "updated",
                                said);
    }
    text += fmt::format("{}{} of {} agree", text.empty() ? "" : "\n", grouped(count_of(verdicts, agrees)),
                        counted(verdicts.size(), "case"));
    for (const auto& [kind, word] :
         {std::pair(differs, "differ"), {updated, "updated"}, {skipped, "skipped"}}) {
        if (const std::size_t count = count_of(verdicts, kind); count > 0)
            text += fmt::format(", {} {}", grouped(count), word);
    }
    return text + '\n';
}

std::string as_junit(const std::vector<CaseVerdict>& verdicts) {
    pugi::xml_document document;
    pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
    suite.append_attribute("name") = "testtape regress";
    suite.append_attribute("tests") = verdicts.size();
    suite.append_attribute("failures") = count_of(verdicts, differs);
    suite.append_attribute("errors") = 0;
    suite.append_attribute("skipped") = count_of(verdicts, skipped);
    for (const auto& [name, kind, said] : verdicts) {
        pugi::xml_node test = suite.append_child("testcase");
        test.append_attribute("classname") = "regress";
        test.append_attribute("name") = printable(name).c_str();
        if (kind != differs && kind != skipped) continue;
        pugi::xml_node problem = test.append_child(kind == differs ? "failure" : "skipped");
        problem.append_attribute("message") = said.substr(0, said.find('\n')).c_str();
        if (kind == differs) problem.text() = said.c_str();
    }
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace testtape::nunit
