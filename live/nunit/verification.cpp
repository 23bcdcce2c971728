#include "live/nunit/verification.hpp"

#include <fmt/format.h>

#include "analyzers/nunit/analyzer.hpp"
#include "analyzers/nunit/repro/goal.hpp"
#include "live/dotnet/live_run.hpp"
#include "recorder/intake.hpp"
#include "replay/platform/observed_run.hpp"

namespace testtape {

std::optional<Diagnosis> run_for_real(const Readers& readers, const nunit::Sample& sample,
                                      const nunit::Project& project) {
    const nunit::Request& request = sample.request;
    dotnet::LiveRun live;
    live.use({project.files, nunit::repro_file::project, project.assembly});
    dotnet::LiveRequest asked{.filter = request.filter,
                              .selection = request.selected,
                              .testing_platform = request.testing_platform,
                              .command = project.command};
    for (const auto& [path, stated] : request.settings.values) asked.settings.push_back({path, stated.text});

    Analysis analysis(readers.analyzers());
    const dotnet::LiveResult result = live.run(asked, analysis);
    Intake intake(readers.formats(), analysis);
    for (const auto& [name, text] :
         {std::pair(nunit::repro_file::settings, &project.files.at(nunit::repro_file::settings)),
          {"(console)", &result.console}}) {
        MemoryStream bytes(*text);
        intake.read(name, bytes);
    }
    for (Diagnosis& run : analysis.report().runs) {
        if (!run.run.is_listing()) return std::move(run);
    }
    return std::nullopt;
}

std::string difference_from_model(const Diagnosis& real, const nunit::Sample& sample) {
    const nunit::Study model = nunit::study_of(sample);
    std::vector<std::string_view> expected;
    std::vector<std::string_view> actual;
    for (const TestCase& test : model.run.tests) {
        if (test.finish) expected.push_back(test.name);
    }
    for (const TestCase& test : real.run.tests) {
        if (test.outcome.value_or(Outcome::not_run) != Outcome::not_run) actual.push_back(test.name);
    }
    const auto parted = nunit::compare_names(std::move(expected), std::move(actual), "result");
    return parted ? fmt::format("it should have {}, and has {}", parted->expected, parted->actual) : "";
}

}  // namespace testtape
