#include <algorithm>
#include <set>

#include "engine/support/text.hpp"
#include "recorder/results/elements.hpp"
#include "recorder/results/formats.hpp"
#include "recorder/results/markup.hpp"
#include "recorder/results/names.hpp"
#include "recorder/results/records.hpp"
#include "schemas/platform.hpp"
#include "schemas/results.hpp"

// <testsuites>
//   <testsuite name='tax' tests='1' failures='1' errors='0' skipped='0'>
//     <testcase classname='tax.Rates' name='rounds' time='0.012'>
//       <failure message='off by one'>at ...</failure>
//
// There is no standard. The root may be a suite, suites may nest, and any attribute may be missing.

namespace testtape::results {
namespace {

using pugi::xml_node;

/// Writers have many names for the tests that did not run.
Totals take_junit_totals(xml_node node) {
    return take_counts(node,
                       {"tests", "failures", "errors", "skipped", "skips", "skip", "disabled", "ignored"});
}

/// The children that tell of an outcome, in the file's order.
std::vector<std::string> marks_of(xml_node node) {
    std::vector<std::string> marks;
    for (const xml_node child : node.children()) {
        if (is_one_of(child.name(), {"error", "failure", "skipped", "rerunError", "rerunFailure",
                                     "flakyError", "flakyFailure", "rerun"})) {
            marks.emplace_back(child.name());
        }
    }
    return marks;
}

void take_marks(xml_node node, Result& result) {
    const std::vector<std::string> marks = marks_of(node);
    for (const char* name : {"skipped", "failure", "error"}) {
        if (node.child(name).empty()) continue;
        result.status = name;
        result.outcome = result.status == "skipped" ? Outcome::skipped : Outcome::failed;
        take_each(node, "", name, [&](xml_node mark) {
            const std::string message = take(mark, "message");
            const std::string text = take_text(mark, "");
            const bool skipped = result.outcome == Outcome::skipped;
            add_line(skipped ? result.reason : result.message, message.empty() ? trim(text) : message);
            if (!message.empty()) add_line(result.stack_trace, text);
        });
    }
    if (marks.size() == 1 && !result.status.empty()) return;
    for (const std::string& mark : marks) result.label += (result.label.empty() ? "" : " ") + mark;
}

TestFinished read_junit_result(xml_node node) {
    TestFinished finished{
        .test = {.name = take(node, "name")},
        .result = {.start = take_instant(node, "timestamp"), .duration = take_duration(node, "time")}};
    auto& [test, result] = finished;
    take_marks(node, result);
    for (const char* stream : {"system-out", "system-err"}) {
        take_each(node, "", stream, [&](xml_node text) { add_line(result.output, take_text(text, "")); });
    }
    take_fields(node, "properties", "property", test.properties);
    return finished;
}

/// A test without marks has passed, unless its `status` says otherwise, as in GoogleTest and CTest.
Outcome outcome_without_marks(std::string_view status) {
    if (is_one_of(status, {"notrun", "disabled", "skipped", "ignored"})) return Outcome::skipped;
    return is_one_of(status, {"fail", "failed", "error"}) ? Outcome::failed : Outcome::passed;
}

class JunitReader final : public Reader {
public:
    explicit JunitReader(Report& report) : report_(&report), suites_(report) {}

    /// The settings of PHPUnit have suites too, which list files, and Check has a format of its own in them.
    static bool recognises(std::string_view head) {
        const std::string_view root = from_root(head);
        const std::string_view name = tag_name(root);
        if (name != "testsuites" && name != "testsuite") return false;
        const std::string_view next = root.substr(std::min(root.find('<', 1), root.size()));
        const bool is_empty = name == "testsuites" && (tag_name(next).empty() || next.starts_with("</"));
        return is_empty || contains(root, "<testcase") || contains(root, "tests=");
    }

    [[nodiscard]] Role role_of(std::string_view name) const override {
        if (name == "testsuites" || name == "testsuite") return Role::branch;
        return name == "testcase" ? Role::leaf : Role::detail;
    }

    void open(const Record& record) override {
        const xml_node node = record.node;
        const std::string_view name = node.attribute("name").value();
        if (record.depth == 0) {
            report_->edge(record.line, Edge::begin, take_instant(node, "timestamp"));
            if (record.name == "testsuites") {
                report_->fact(record.line, group::file, fact::title, name);
                return;
            }
        }
        const bool is_outer = open_suites_++ == 0;
        const bool is_assembly = is_outer && names_assembly(name);
        if (is_outer && !is_assembly) {
            outer_names_.emplace(name);
            suites_.add_the_rest(record.line);
        }
        suites_.enter(record.line, {}, is_assembly ? std::optional(name) : std::nullopt);
        escapes_ = names_assembly(name) && !node.attribute("disabled").empty();
        // Catch2 and doctest, by their own marks.
        if (node.attribute("hostname").value() == std::string_view("tbd") ||
            !node.attribute("doctest_version").empty()) {
            report_->fact(record.line, group::file, fact::unit, "assertions");
        }
    }

    void close(const Record& record) override {
        if (record.name == "testcase") {
            add_test(record);
            return;
        }
        const std::string name = record.node.attribute("name").value();
        if (record.depth == 0 && record.name == "testsuites") {
            report_->totals(record.line, take_junit_totals(record.node));
            report_->keep(record.line, named_rest_of(record.node));
        } else {
            finish_suite(record);
        }
        if (record.depth == 0) finish(record, name);
    }

private:
    void add_test(const Record& record) {
        const xml_node node = record.node;
        TestFinished finished = read_junit_result(node);
        auto& [test, result] = finished;
        if (result.status.empty() && record.whole) {
            result.outcome = outcome_without_marks(node.attribute("status").value());
            result.status = take(node, "status");
        }
        if (escapes_) {
            for (std::string* text : {&test.name, &result.message}) unescape_xunit(*text);
        }
        test.class_name = take(node, "classname");
        const bool is_qualified = test.class_name.empty() || test.name == test.class_name ||
                                  test.name.starts_with(test.class_name + '.') ||
                                  test.name.ends_with(' ' + test.class_name);  // Mocha swaps the two.
        test.full_name = is_qualified ? test.name : test.class_name + '.' + test.name;
        test.payload = rest_of(node);
        suites_.add(record.line, std::move(finished));
    }

    void finish_suite(const Record& record) {
        --open_suites_;
        const bool has_error_output = !record.node.child("system-err").first_child().empty();
        suites_.state(record.line, take_junit_totals(record.node));
        TestFinished finished = read_junit_result(record.node);
        if (finished.result.status.empty() && has_error_output) finished.result.status = "system-err";
        if (finished.result.outcome == Outcome::failed) suites_.fail_run(record.line);
        finished.test.payload = rest_of(record.node);
        suites_.leave(record.line, std::move(finished));
    }

    void finish(const Record& root, const std::string& root_name) {
        const bool has_one_name = outer_names_.size() == 1 && !outer_names_.begin()->empty();
        suites_.name_the_rest(root.line, has_one_name ? *outer_names_.begin() : root_name);
        if (root.end_line != 0) report_->edge(root.end_line, Edge::end);
    }

    Report* report_;
    Suites suites_;
    std::size_t open_suites_ = 0;
    std::set<std::string> outer_names_;
    bool escapes_ = false;  ///< The suite is from xUnit.
};

}  // namespace

Format junit_format() {
    // An empty file does not say which of the formats in XML it was to have.
    const auto owns = [](std::string_view name, std::string_view head) {
        const std::string upper = upper_cased(name);
        return trim(head).empty() && upper.ends_with(".XML") &&
               (upper.starts_with("TEST-") || contains(upper, "JUNIT") || contains(upper, "RESULT"));
    };
    return {.kind = platform::kind::junit,
            .recognises = JunitReader::recognises,
            .read = read_with<JunitReader>,
            .owns = owns,
            .read_remains = state_remains};
}

}  // namespace testtape::results
