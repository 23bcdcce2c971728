#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/unit/support.hpp"

namespace testtape::testing {
namespace {

bool agrees(const std::optional<bool>& part, const std::optional<bool>& whole) {
    return !part || part == whole;
}

/// What a part of a dump says must be true of the whole.
void check_part(const Diagnosis& part, const Diagnosis& whole) {
    CHECK_FALSE(part.run.complete);
    CHECK(std::ranges::count(part.findings, "dump-intact", &Finding::code) == 1);
    for (const Finding& finding : part.findings) {
        if (finding.code == "dump-intact") continue;
        CAPTURE(finding.code);
        CHECK(std::ranges::count(whole.findings, finding.code, &Finding::code) > 0);
    }
    for (const TestCase& test : part.run.tests) {
        const auto same = std::ranges::find(whole.run.tests, test.name, &TestCase::name);
        CAPTURE(test.name);
        REQUIRE(same != whole.run.tests.end());
        CHECK((agrees(test.executed, same->executed) && agrees(test.reported, same->reported) &&
               agrees(test.asked, same->asked)));
    }
}

void cut_every(std::size_t stride, const std::string& run) {
    const std::string dump = corpus_dump(run);
    const Diagnosis whole = report_on(dump).runs.at(0);
    REQUIRE(whole.run.complete);
    const std::size_t recognisable = dump.find("<NUnitXml>") + 10;
    for (std::size_t size = 0; size < dump.size(); size += stride) {
        CAPTURE(run, size);
        const Report report = report_on(std::string_view(dump).substr(0, size));
        REQUIRE(report.runs.size() == (size < recognisable ? 0 : 1));
        if (!report.runs.empty()) check_part(report.runs.front(), whole);
    }
}

TEST_CASE("A dump that is cut gives a partial run that says nothing false", "[dump]") {
    cut_every(97, GENERATE("3.17.0/B-name", "4.2.1/B-limit", "6.3.1/B-limit", "6.3.1/D-limit"));
}

TEST_CASE("The same at every byte", "[.full]") {
    cut_every(1, GENERATE("3.17.0/B-name", "4.2.1/B-limit", "6.3.1/B-limit", "6.3.1/D"));
}

TEST_CASE("A dump that has lost any one line is whole again or is called damaged", "[dump]") {
    const std::string run = GENERATE("4.2.1/B-name", "6.3.1/D");
    const std::string dump = corpus_dump(run);
    const Diagnosis whole = report_on(dump).runs.at(0);
    for (std::size_t start = 0, end = 0; (end = dump.find('\n', start)) != std::string::npos;
         start = end + 1) {
        CAPTURE(run, dump.substr(start, end - start));
        for (const Diagnosis& part : report_on(dump.substr(0, start) + dump.substr(end + 1)).runs) {
            for (const Finding& finding : part.findings) {
                // Damage fails a run whose end it hides.
                if (finding.severity == Severity::error)
                    CHECK((finding.code == "dump-intact" && !part.run.complete));
            }
            if (part.run.complete) CHECK(part.run.tests.size() == whole.run.tests.size());
        }
    }
}

}  // namespace
}  // namespace testtape::testing
