#include "engine/support/text.hpp"
#include "recorder/results/elements.hpp"
#include "recorder/results/formats.hpp"
#include "recorder/results/markup.hpp"
#include "recorder/results/names.hpp"
#include "recorder/results/records.hpp"
#include "schemas/platform.hpp"
#include "schemas/results.hpp"

// <assemblies>
//   <assembly name='/bin/Tax.Tests.dll' test-framework='xUnit.net 2.9.3' total='1' passed='1'>
//     <collection name='Test collection for Tax.Rates'>
//       <test name='Tax.Rates.Rounds(cents: 2)' type='Tax.Rates' method='Rounds' result='Pass' />
//
// Version 1 has `class` for `collection`, and may lack `assemblies`. Only version 3 has ids and zones.

namespace testtape::results {
namespace {

using pugi::xml_node;

constexpr std::string_view xunit_name = "xUnit.net ";

Outcome outcome_of(std::string_view status) {
    if (is_one_of(status, {"Pass"})) return Outcome::passed;
    if (is_one_of(status, {"Fail"})) return Outcome::failed;
    if (is_one_of(status, {"Skip"})) return Outcome::skipped;
    return is_one_of(status, {"NotRun"}) ? Outcome::not_run : Outcome::other;
}

class XunitReader final : public Reader {
public:
    explicit XunitReader(Report& report) : report_(&report), suites_(report) {}

    /// Manifests, Maven and .NET's documentation files have an `assembly` too.
    static bool recognises(std::string_view head) {
        const std::string_view root = from_root(head);
        const std::string_view name = tag_name(root);
        if (name != "assemblies" && name != "assembly") return false;
        const auto has = [&](std::string_view sign) { return contains(root, sign); };
        return (has("<test ") && has("result=")) || (has("total=") && has("passed=")) ||
               has("test-framework=") || has("<assemblies timestamp=") || has("<assemblies schema-version=");
    }

    [[nodiscard]] Role role_of(std::string_view name) const override {
        if (name == "assemblies" || name == "assembly" || name == "collection" || name == "class") {
            return Role::branch;
        }
        return name == "test" || name == "error" ? Role::leaf : Role::detail;
    }

    void open(const Record& record) override {
        const xml_node node = record.node;
        if (record.name == "assemblies") return;
        const bool is_assembly = record.name == "assembly";
        suites_.enter(
            record.line, node.attribute("id").value(),
            is_assembly ? std::optional<std::string_view>(node.attribute("name").value()) : std::nullopt);
        if (!suites_.is_assembly()) return;
        report_->edge(record.line, Edge::begin, take_instant(node, "start-rtf"));
        state_framework(record.line, node.attribute("test-framework").value());
    }

    void close(const Record& record) override {
        if (record.name == "assemblies") {
            report_->keep(record.line, named_rest_of(record.node));
        } else if (record.name == "test") {
            add_test(record);
        } else if (record.name == "error") {
            state_error(record);
        } else {
            finish_suite(record);
        }
    }

private:
    /// `xUnit.net 2.9.3.0` or `xUnit.net v3 4.0.3+384aa7f0b4`. Fixie and others write this format too.
    void state_framework(std::uint32_t line, std::string_view written) {
        report_->fact(line, group::file, fact::test_framework, written);
        const bool is_xunit = written.starts_with(xunit_name);
        const std::string_view version = written.substr(written.rfind(' ') + 1);
        escapes_ = is_xunit && !written.substr(xunit_name.size()).starts_with("1.");
        if (!is_xunit) return;
        report_->fact(line, platform::group::run, platform::fact::framework, "xunit");
        report_->fact(line, platform::group::version, platform::version::framework,
                      version.substr(0, version.find('+')));
    }

    [[nodiscard]] TestFinished read_result(xml_node node) const {
        TestFinished finished{.test = {.id = take(node, "id"), .name = take(node, "name")},
                              .result = {.status = take(node, "result"),
                                         .start = take_instant(node, "start-rtf"),
                                         .end = take_instant(node, "finish-rtf"),
                                         .duration = take_duration(node, "time")}};
        auto& [test, result] = finished;
        result.outcome = outcome_of(result.status);
        take_failure(node, result);
        result.output = take_text(node, "output");
        take_fields(node, "traits", "trait", test.properties);
        take_each(node, "attachments", "attachment", [&](xml_node item) {
            result.attachments.push_back({.name = take(item, "name"),
                                          .content_type = take(item, "media-type"),
                                          .content = take_text(item, "")});
        });
        if (escapes_) {
            for (std::string* text : {&test.name, &result.message, &result.reason}) unescape_xunit(*text);
        }
        return finished;
    }

    void add_test(const Record& record) {
        TestFinished finished = read_result(record.node);
        Test& test = finished.test;
        test.class_name = take(record.node, "type");
        test.method_name = take(record.node, "method");
        // XunitXml.TestLogger leaves the arguments on the method, and the platform's name has none.
        const std::string method = test.method_name.substr(0, test.method_name.find('('));
        if (!test.class_name.empty() && !method.empty()) test.full_name = test.class_name + '.' + method;
        test.payload = rest_of(record.node);
        suites_.add(record.line, std::move(finished));
    }

    /// A failure outside of any test, as in the cleanup of a fixture.
    void state_error(const Record& record) {
        const std::string text = take_text(record.node, "failure/message");
        if (!text.empty()) report_->state(record.line, Log{std::string(platform::topic::error), text});
        suites_.fail_run(record.line);
        report_->keep(record.line, named_rest_of(record.node));
    }

    void finish_suite(const Record& record) {
        TestFinished finished = read_result(record.node);
        finished.test.type = record.name;
        if (!finished.result.message.empty()) {
            finished.result.outcome = Outcome::failed;
            suites_.fail_run(record.line);
        }
        if (suites_.is_assembly()) {
            report_->totals(record.line, take_counts(record.node, {"total", "passed", "failed", "skipped",
                                                                   "not-run", "errors"}));
            prune(record.node, "errors");
            if (record.end_line != 0) report_->edge(record.end_line, Edge::end, finished.result.end);
        }
        finished.test.payload = rest_of(record.node);
        suites_.leave(record.line, std::move(finished));
    }

    Report* report_;
    Suites suites_;
    bool escapes_ = false;  ///< The assembly's writer does.
};

}  // namespace

Format xunit_format() { return {platform::kind::xunit, XunitReader::recognises, read_with<XunitReader>}; }

}  // namespace testtape::results
