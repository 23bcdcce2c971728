#include <fmt/format.h>

#include "analyzers/export/markup.hpp"
#include "analyzers/export/writers.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"

// JUnit XML has no standard. This keeps to junit-10.xsd of Jenkins, which gives a test no properties.

namespace testtape::exports {
namespace {

using OptionalText = std::optional<std::string>;

OptionalText junit_seconds(std::optional<Ticks> duration, int decimals) {
    return duration ? OptionalText(fmt::format("{:.{}f}", to_seconds(*duration), decimals)) : std::nullopt;
}

std::size_t junit_skipped(const Tally& tally) {
    return tally.tests - tally[Status::passed] - tally[Status::failed];
}

void write_failure(XmlWriter& xml, std::string_view element, const Attempt& attempt) {
    xml.leaf(element, {{"type", attempt.failure_type()}, {"message", std::string(trim(attempt.message))}},
             attempt.stack_trace);
}

void write_case(XmlWriter& xml, const Suite& suite, const Row& row) {
    xml.open("testcase", {{"classname", std::string(row.fixture.empty() ? suite.name() : row.fixture)},
                          {"name", std::string(row.short_name())},
                          {"time", junit_seconds(row.last.timing.duration, 6)}});
    if (row.status == Status::failed) {
        write_failure(xml, "failure", row.last);
    } else if (row.status != Status::passed) {
        xml.leaf("skipped",
                 {{"type", row.status == Status::skipped ? std::nullopt : OptionalText(name_of(row.status))},
                  {"message", std::string(row.last.message)}});
    }
    if (row.is_flaky()) write_failure(xml, "flakyFailure", *row.first_failure);
    if (const std::string output = row.notes().append(row.last.output); !output.empty())
        xml.leaf("system-out", {}, output);
    xml.close();
}

void write_suite(XmlWriter& xml, const Suite& suite) {
    const Tally& tally = suite.tally();
    const auto errors = suite.unshown_errors();
    const auto& start = suite.timing().start;
    xml.open("testsuite", {{"name", std::string(suite.name())},
                           {"tests", std::to_string(tally.tests + errors.size())},
                           {"failures", std::to_string(tally[Status::failed])},
                           {"errors", std::to_string(errors.size())},
                           {"skipped", std::to_string(junit_skipped(tally))},
                           {"time", junit_seconds(suite.timing().duration, 3)},
                           {"timestamp", start ? OptionalText(format_instant(*start)) : std::nullopt}});
    if (tally.unreported > 0) {
        xml.open("properties");
        suite.for_each([&](const Row& row) {
            if (row.unreported)
                xml.leaf("property", {{"name", "testtape.unreported"}, {"value", std::string(row.name)}});
        });
        xml.close();
    }
    suite.for_each([&](const Row& row) { write_case(xml, suite, row); });
    for (const Finding* finding : errors) {
        xml.open("testcase", {{"classname", "testtape"}, {"name", finding->code}});
        xml.leaf("error", {{"message", finding->message}}, details_of(*finding));
        xml.close();
    }
    xml.close();
}

}  // namespace

void write_junit(const Results& results, const Write& write, JunitOptions options) {
    const Tally& tally = results.tally;
    std::size_t errors = 0;
    for (const Suite& suite : results.suites) errors += suite.unshown_errors().size();
    XmlWriter xml(write);
    xml.open("testsuites",
             {{"tests", std::to_string(tally.tests + errors)},
              {"failures", std::to_string(tally[Status::failed])},
              {"errors", std::to_string(errors)},
              {"skipped",
               options.skipped_in_root ? OptionalText(std::to_string(junit_skipped(tally))) : std::nullopt},
              {"time", junit_seconds(results.timing.duration, 3)}});
    for (const Suite& suite : results.suites) write_suite(xml, suite);
    xml.close();
}

}  // namespace testtape::exports
