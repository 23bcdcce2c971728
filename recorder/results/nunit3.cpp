#include "engine/support/text.hpp"
#include "recorder/nunit/test_nodes.hpp"
#include "recorder/results/elements.hpp"
#include "recorder/results/formats.hpp"
#include "recorder/results/markup.hpp"
#include "recorder/results/names.hpp"
#include "recorder/results/records.hpp"
#include "schemas/platform.hpp"
#include "schemas/results.hpp"

// The engine's `test-run`, with the nodes that recorder/nunit/test_nodes.hpp describes. Other writers, such
// as xUnit and Unity, imitate it.

namespace testtape::results {
namespace {

using pugi::xml_node;

Totals take_nunit3_totals(xml_node node) {
    return take_counts(node, {"total", "passed", "failed", "warnings", "inconclusive", "skipped"});
}

TestFinished read_nunit3_result(xml_node node) {
    const auto start = take_instant(node, "start-time");
    const auto end = take_instant(node, "end-time");
    const auto duration = take_duration(node, node.attribute("duration").empty() ? "time" : "duration");
    TestFinished finished;
    nunit::read_result(node, finished);
    finished.result.start = start;
    finished.result.end = end;
    finished.result.duration = duration;
    if (finished.result.status.starts_with("Failed")) finished.result.outcome = Outcome::failed;
    return finished;
}

class Nunit3Reader final : public Reader {
public:
    explicit Nunit3Reader(Report& report) : report_(&report), suites_(report) {}

    /// A `test-run` without a result only lists tests, and one that an adapter's tag follows is from a dump.
    static bool recognises(std::string_view head) {
        const std::string_view root = from_root(head);
        if (tag_name(root) != "test-run") return false;
        const std::string_view tag = root.substr(0, root.find('>'));
        const std::string_view after = root.substr(std::min(root.find("</test-run>"), root.size()));
        return (contains(tag, "result=") || contains(tag, "total=")) && !contains(after, "</NUnit");
    }

    [[nodiscard]] Role role_of(std::string_view name) const override {
        if (name == "test-run" || name == "test-suite") return Role::branch;
        return name == "test-case" ? Role::leaf : Role::detail;
    }

    void open(const Record& record) override {
        const xml_node node = record.node;
        const std::string_view name = node.attribute("name").value();
        const std::string_view path = node.attribute("fullname").as_string(node.attribute("name").value());
        if (record.depth == 0) {
            suites_.name_the_rest(record.line, path);
        } else {
            // A SetUpFixture outside of any namespace once took the place of its assembly's suite.
            const std::string_view type = node.attribute("type").value();
            const bool is_assembly = type == "Assembly" || (type == "SetUpFixture" && names_assembly(name));
            suites_.enter(record.line, node.attribute("id").value(),
                          is_assembly ? std::optional(path) : std::nullopt);
            if (!suites_.is_assembly()) return;
        }
        report_->edge(record.line, Edge::begin, take_instant(node, "start-time"));
    }

    void close(const Record& record) override {
        if (record.depth == 0) {
            finish(record);
        } else if (record.name == "test-case") {
            suites_.add(record.line, read_nunit3_result(record.node));
        } else if (suites_.is_assembly()) {
            finish_assembly(record);
        } else {
            suites_.leave(record.line, read_nunit3_result(record.node));
        }
    }

private:
    void state_verdict(const Record& record) {
        const std::string_view result = record.node.attribute("result").value();
        const std::string_view label = record.node.attribute("label").value();
        std::string_view verdict;
        if (result == "Passed") verdict = "passed";
        if (result.starts_with("Failed")) verdict = "failed";
        if (label == "Cancelled") {
            verdict = "aborted";
            report_->fact(record.line, platform::group::run, platform::fact::aborted, label);
        }
        report_->fact(record.line, platform::group::run, platform::fact::verdict, verdict);
    }

    void finish_assembly(const Record& record) {
        const xml_node node = record.node;
        // Only NUnit itself names its process.
        if (!node.child("properties").find_child_by_attribute("name", "_PID").empty()) {
            const xml_node environment = node.child("environment");
            report_->fact(record.line, platform::group::run, platform::fact::framework, "nunit");
            report_->fact(record.line_of(environment), platform::group::version, platform::version::framework,
                          environment.attribute("framework-version").value());
        }
        state_verdict(record);
        take_facts(record, "environment", group::environment, *report_);
        take_each(node, "settings", "setting", [&](xml_node setting) {
            if (setting.attribute("value").value()[0] == '\0' || !setting.first_child().empty()) return;
            report_->fact(record.line_of(setting), group::setting, take(setting, "name"),
                          take(setting, "value"));
        });
        report_->totals(record.line, take_nunit3_totals(node));
        TestFinished finished = read_nunit3_result(node);
        if (record.end_line != 0) report_->edge(record.end_line, Edge::end, finished.result.end);
        suites_.leave(record.line, std::move(finished));
    }

    void finish(const Record& root) {
        xml_node node = root.node;
        state_verdict(root);
        report_->totals(root.line, take_nunit3_totals(node));
        report_->fact(root.line, group::file, fact::engine_version, take(node, "engine-version"));
        const std::uint32_t line = root.line_of(node.child("command-line"));
        report_->fact(line, group::file, fact::command_line, take_text(node, "command-line"));
        if (const xml_node filter = node.child("filter"); !filter.first_child().empty()) {
            report_->state(root.line_of(filter), Selection{std::string(platform::request_stage),
                                                           std::string(filter_xml), nunit::xml_of(filter)});
        }
        take_facts(root, "environment", group::environment, *report_);
        const auto end = take_instant(node, "end-time");
        report_->keep(root.line, named_rest_of(node));
        if (root.end_line != 0) report_->edge(root.end_line, Edge::end, end);
    }

    Report* report_;
    Suites suites_;
};

}  // namespace

Format nunit3_format() { return {platform::kind::nunit3, Nunit3Reader::recognises, read_with<Nunit3Reader>}; }

}  // namespace testtape::results
