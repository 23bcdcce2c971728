#include "cli/providers.hpp"

#include "analyzers/declared/analyzer.hpp"
#include "analyzers/dotnet/doctor/analyzer.hpp"
#include "analyzers/impact/analyzer.hpp"
#include "analyzers/nunit/analyzer.hpp"
#include "analyzers/nunit/questions.hpp"
#include "analyzers/nunit/suite.hpp"
#include "analyzers/order/pointers.hpp"
#include "analyzers/platform/complaints.hpp"
#include "analyzers/platform/redaction/rules.hpp"
#include "analyzers/platform/suites.hpp"
#include "analyzers/python/analyzer.hpp"
#include "analyzers/python/suite.hpp"
#include "analyzers/reqnroll/analyzer.hpp"
#include "analyzers/reqnroll/redaction.hpp"
#include "analyzers/run/analyzer.hpp"
#include "recorder/console/reader.hpp"
#include "recorder/mtp/log_reader.hpp"
#include "recorder/nunit/dump_reader.hpp"
#include "recorder/python/reader.hpp"
#include "recorder/reqnroll/formats.hpp"
#include "recorder/results/formats.hpp"
#include "recorder/vstest/log_reader.hpp"
#include "recorder/vstest/runsettings_reader.hpp"
#include "schemas/reqnroll.hpp"
#include "schemas/vstest.hpp"

namespace testtape::cli {
namespace {

selection::Finders finders() {
    return {platform::suite_finder(), nunit::suite_finder(), python::suite_finder()};
}

Analyzer selection_analyzer() {
    return {.add_runs = [](const auto& store, Report& report) {
        selection::add_model(finders(), store, report);
    }};
}

}  // namespace

std::vector<Format> formats() {
    return {reqnroll::messages_format(),  reqnroll::generated_format(),
            results::trx_format(),        results::nunit2_format(),
            results::nunit3_format(),     results::xunit_format(),
            results::junit_format(),      vstest::log_format(),
            nunit::dump_format(),         mtp::log_format(),
            python::messages_format(),    console::text_format(),
            vstest::runsettings_format(), reqnroll::feature_format(),
            console::excerpt_format()};
}

std::vector<Analyzer> analyzers() {
    // Those after the first two add to the runs of the others.
    return {nunit::make_analyzer(),    run::make_analyzer(),    selection_analyzer(),
            reqnroll::make_analyzer(), python::make_analyzer(), platform::make_complaints_analyzer(),
            declared::make_analyzer(), doctor::make_analyzer(), impact::make_analyzer(),
            order::make_analyzer()};
}

std::unique_ptr<Model> model() { return selection::make_model(finders(), analyzers(), nunit::make_model()); }

std::vector<redaction::Rules> redaction_rules() {
    return {platform::redaction_rules(), reqnroll::redaction_rules()};
}

bool holds_runs(std::string_view kind) {
    return kind != vstest::runsettings_kind && kind != reqnroll::kind::feature &&
           kind != reqnroll::kind::generated;
}

std::string_view how_to_get_evidence() {
    return R"(
The easiest way to get evidence is to put  testtape record --  before your test command.

Console text, --diag logs and result files also serve. Only the NUnit adapter's dump shows tests that ran and
were never reported, and the adapter writes one only when it is told to.

  dotnet test     Add this at the end of the command:
                    -- NUnit.DumpXmlTestResults=true NUnit.DumpXmlTestDiscovery=true

  Visual Studio   Save this as dump.runsettings, and pick it under
                  Test > Configure Run Settings > Select Solution Wide runsettings File:
                    <RunSettings><NUnit>
                      <DumpXmlTestResults>true</DumpXmlTestResults>
                      <DumpXmlTestDiscovery>true</DumpXmlTestDiscovery>
                    </NUnit></RunSettings>

Run the tests, and give testtape the Dump folder beside the test assembly, such as bin/Debug/net8.0/Dump.
If the test host crashes or hangs, only adapter 6.2 and later leave a dump. No adapter writes one for a filter
that the test platform rejects: try testtape filter on it. Give the file as it is, with nothing before its lines.
)";
}

}  // namespace testtape::cli
