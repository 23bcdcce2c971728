#include "engine/support/text.hpp"
#include "recorder/results/elements.hpp"
#include "recorder/results/formats.hpp"
#include "recorder/results/markup.hpp"
#include "recorder/results/names.hpp"
#include "recorder/results/records.hpp"
#include "schemas/platform.hpp"
#include "schemas/results.hpp"

// <test-results name='Tax.Tests.dll' total='1' errors='0' failures='0' not-run='0'>
//   <test-suite type='Assembly' name='/bin/Tax.Tests.dll'><results>
//     <test-case name='Tax.Rates.Rounds' executed='True' result='Success' success='True' time='0.012' />
//
// Before version 2.5 there is neither `type` nor `result`. No time has a zone.

namespace testtape::results {
namespace {

using pugi::xml_node;

Outcome outcome_of(xml_node node, std::string_view status) {
    if (is_one_of(status, {"Success"})) return Outcome::passed;
    if (is_one_of(status, {"Failure", "Error", "Cancelled"})) return Outcome::failed;
    if (is_one_of(status, {"NotRunnable"})) return Outcome::not_run;
    if (is_one_of(status, {"Ignored", "Skipped"})) return Outcome::skipped;
    if (!status.empty()) return Outcome::other;
    if (is_one_of(node.attribute("executed").value(), {"False"})) return Outcome::skipped;
    const std::string_view success = node.attribute("success").value();
    if (is_one_of(success, {"True"})) return Outcome::passed;
    return is_one_of(success, {"False"}) ? Outcome::failed : Outcome::other;
}

RunState state_of(std::string_view status) {
    if (status == "Ignored") return RunState::ignored;
    return status == "NotRunnable" ? RunState::invalid : RunState::unstated;
}

TestFinished read_nunit2_result(xml_node node) {
    TestFinished finished{
        .test = {.name = take(node, "name"), .type = take(node, "type")},
        .result = {.status = take(node, "result"), .duration = take_duration(node, "time")}};
    auto& [test, result] = finished;
    result.outcome = outcome_of(node, result.status);
    test.state = state_of(result.status);
    take_failure(node, result);
    take_each(node, "categories", "category",
              [&](xml_node category) { test.properties.push_back({"Category", take(category, "name")}); });
    take_fields(node, "properties", "property", test.properties);
    prune(node, "results");
    test.payload = rest_of(node);
    return finished;
}

class Nunit2Reader final : public Reader {
public:
    explicit Nunit2Reader(Report& report) : report_(&report), suites_(report) {}

    static bool recognises(std::string_view head) {
        const std::string_view root = from_root(head);
        return tag_name(root) == "test-results" &&
               (contains(root, "<test-suite") || contains(root, "not-run="));
    }

    [[nodiscard]] Role role_of(std::string_view name) const override {
        if (name == "test-results" || name == "test-suite") return Role::branch;
        return name == "test-case" ? Role::leaf : Role::detail;
    }

    void open(const Record& record) override {
        const std::string_view name = record.node.attribute("name").value();
        if (record.depth == 0) {
            suites_.name_the_rest(record.line, name);
            report_->edge(record.line, Edge::begin);
            return;
        }
        const std::string_view type = record.node.attribute("type").value();
        const bool is_assembly = type == "Assembly" || (names_assembly(name) && !contains(type, "Project"));
        suites_.enter(record.line, {}, is_assembly ? std::optional(name) : std::nullopt);
    }

    void close(const Record& record) override {
        if (record.depth == 0) {
            finish(record);
        } else if (record.name == "test-case") {
            TestFinished finished = read_nunit2_result(record.node);
            finished.test.full_name = finished.test.name;
            suites_.add(record.line, std::move(finished));
        } else {
            TestFinished finished = read_nunit2_result(record.node);
            if (finished.result.outcome == Outcome::failed) suites_.fail_run(record.line);
            suites_.leave(record.line, std::move(finished));
        }
    }

private:
    void finish(const Record& root) {
        report_->totals(root.line, take_counts(root.node, {"total", "errors", "failures", "not-run",
                                                           "inconclusive", "ignored", "skipped", "invalid"}));
        take_facts(root, "environment", group::environment, *report_);
        report_->keep(root.line, named_rest_of(root.node));
        if (root.end_line != 0) report_->edge(root.end_line, Edge::end);
    }

    Report* report_;
    Suites suites_;
};

}  // namespace

Format nunit2_format() { return {platform::kind::nunit2, Nunit2Reader::recognises, read_with<Nunit2Reader>}; }

}  // namespace testtape::results
