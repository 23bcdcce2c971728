#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "analyzers/run/outputs.hpp"
#include "engine/support/time.hpp"

namespace testtape::run {
namespace {

/// XML 1.0 has no way to write most control characters, so each line is made printable.
std::string fit_for_xml(std::string_view text) {
    std::string fit;
    for (std::size_t end = 0; end != npos; text.remove_prefix(std::min(text.size(), end + 1))) {
        end = text.find('\n');
        const std::string_view line = text.substr(0, end);
        fit += printable(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0))) +
               (end != npos ? "\n" : "");
    }
    return replaced(replaced(fit, "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
}

void put(pugi::xml_node node, const char* name, std::string_view value) {
    node.append_attribute(name) = fit_for_xml(value).c_str();
}

void add_failure(pugi::xml_node test, const char* element, const Result& result) {
    pugi::xml_node failure = test.append_child(element);
    put(failure, "type", type_of_failure(result));
    put(failure, "message", trim(result.message));
    failure.text() = fit_for_xml(result.stack_trace).c_str();
}

void add_case(pugi::xml_node suite, const Summary::Line& line) {
    const std::string_view name = line.name();
    const std::string_view fixture =
        line.entry != nullptr ? std::string_view(line.entry->test.class_name) : "";
    const bool inside =
        !fixture.empty() && name.starts_with(fixture) && name.substr(fixture.size()).starts_with('.');
    pugi::xml_node test = suite.append_child("testcase");
    put(test, "classname", inside ? fixture : file_name(line.suite->path));
    put(test, "name", inside ? name.substr(fixture.size() + 1) : name);
    if (line.row == nullptr) return put(test.append_child("skipped"), "message", "the run ended before it");
    const Result& result = line.row->result;
    put(test, "time", fmt::format("{:.6f}", to_seconds(result.duration.value_or(Ticks()))));
    if (line.outcome() == Outcome::failed) {
        add_failure(test, "failure", result);
    } else if (line.outcome() != Outcome::passed) {
        put(test.append_child("skipped"), "message", result.reason);
    }
    if (line.row->is_flaky()) add_failure(test, "flakyFailure", *line.row->earlier_failure);
    if (!result.output.empty()) test.append_child("system-out").text() = fit_for_xml(result.output).c_str();
}

/// A build server must not show a run as green that broke off.
void add_errors(pugi::xml_node suite, const Diagnosis& diagnosis) {
    for (const Finding& finding : diagnosis.findings) {
        if (finding.severity != Severity::error) continue;
        pugi::xml_node test = suite.append_child("testcase");
        put(test, "classname", "testtape");
        put(test, "name", finding.code);
        put(test.append_child("error"), "message", finding.message);
    }
}

void add_totals(pugi::xml_node node) {
    for (const auto& [name, path] : {std::pair("tests", ".//testcase"),
                                     {"failures", ".//testcase/failure"},
                                     {"errors", ".//testcase/error"},
                                     {"skipped", ".//testcase/skipped"}})
        put(node, name, std::to_string(node.select_nodes(path).size()));
}

}  // namespace

std::string as_junit(const Summary& summary, const testtape::Report& report) {
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("testsuites");
    auto line = summary.lines.begin();
    for (const Diagnosis& diagnosis : report.runs) {
        pugi::xml_node suite = root.append_child("testsuite");
        put(suite, "name", diagnosis.run.assembly);
        for (; line != summary.lines.end() &&
               std::ranges::count(diagnosis.run.recorded_runs, line->suite->id) > 0;
             ++line)
            add_case(suite, *line);
        if (!suite.select_node("testcase/failure")) add_errors(suite, diagnosis);
        add_totals(suite);
    }
    add_totals(root);
    put(root, "time", fmt::format("{:.3f}", to_seconds(summary.duration)));
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace testtape::run
