#include "live/dotnet/run/hosting.hpp"

#include <fmt/format.h>

#include <utility>

#include "live/dotnet/run/extensions.hpp"
#include "live/os/file_writing.hpp"
#include "recorder/secrets/arguments.hpp"
#include "recorder/vstest/parameters.hpp"

namespace testtape::dotnet {

namespace fs = std::filesystem;

Hosting::Hosting(Setup setup, const Sdk& sdk)
    : setup_(std::move(setup)),
      sdk_(&sdk),
      framework_(framework_of(setup_.assembly)),
      variables_(launch().variables) {
    const auto settings = settings_for(whole_duty);
    for (auto& [name, value] : settings->values_in("RunConfiguration.EnvironmentVariables"))
        variables_[name] = value;
    vstest::note_parameters(settings->xml());
    if (!launch().testing_platform) return;
    CommandLine from_project{.arguments = launch().options.words(), .variables = launch().variables};
    from_project.variables.erase("DOTNET_CLI_TEST_COMMAND_WORKING_DIRECTORY");
    secrets::note_command(from_project);
}

Hosting::Duty Hosting::duty_of(const Request& request) const {
    // With one test at a time, the next crash has one suspect.
    const bool native = request.native && !has_crashed_;
    const bool collects = !request.repeat && request.host == nullptr;
    return {.parallel = native, .reports = native && collects, .collects = collects, .kept = request.host};
}

std::unique_ptr<vstest::RunSettings> Hosting::settings_for(Duty duty, const std::vector<Field>& more) const {
    auto settings = std::make_unique<vstest::RunSettings>(launch().settings_file);
    add_collectors(launch(), *settings);
    settings->apply(launch().settings);
    if (!duty.reports) settings->remove("LoggerRunSettings");
    if (!duty.collects) {
        settings->remove("DataCollectionRunSettings");
        settings->remove("InProcDataCollectionRunSettings");
    }
    settings->remove("RunConfiguration.TestCaseFilter");
    if (!duty.whole) {
        settings->apply({{"RunConfiguration.DesignMode", "true"},
                         {"RunConfiguration.CollectSourceInformation", "false"},
                         {"RunConfiguration.TestSessionTimeout", ""},
                         {"RunConfiguration.TreatNoTestsAsError", ""},
                         {"RunConfiguration.BatchSize", ""},
                         {"NUnit.DumpXmlTestResults", ""},
                         {"NUnit.DumpXmlTestDiscovery", ""}});
    }
    if (!duty.parallel) settings->set("RunConfiguration.DisableParallelization", "true");
    if (!duty.parallel && framework_ == "nunit") {
        // The first is the one way to make NUnit send each event before it goes on.
        settings->apply({{"RunConfiguration.CollectDataForEachTestSeparately", "true"},
                         {"NUnit.NumberOfTestWorkers", "0"}});
    }
    settings->apply(more);
    return settings;
}

fs::path Hosting::staged(const fs::path& original) const {
    const fs::path inside = original.lexically_relative(launch().assembly.parent_path());
    if (inside.empty() || *inside.begin() == "..") return original;
    return inside == "." ? setup_.assembly.parent_path() : setup_.assembly.parent_path() / inside;
}

fs::path Hosting::new_file(std::string_view extension) const {
    return setup_.scratch / fmt::format("host-{}{}", ++files_, extension);
}

fs::path Hosting::file_with(const vstest::RunSettings& settings) const {
    fs::path file = new_file(".runsettings");
    write_privately(file, settings.xml());
    return file;
}

CommandLine Hosting::command(std::vector<std::string> arguments, const fs::path& folder) const {
    CommandLine line = sdk_->command_for_tests(std::move(arguments), folder);
    for (const auto& [name, value] : variables_) line.variables[name] = value;
    return line;
}

void Hosting::deliver(bool has_trx, const std::string& printed) const {
    const std::lock_guard lock(mutex_);
    delivered_.has_trx |= has_trx;
    delivered_.printed += printed;
}

run::Ended Hosting::conclude(const vstest::Answer& answer, const Listener& listener) const {
    using How = run::Ended::How;
    const bool completed = answer.end == vstest::Answer::End::completed;
    // An error fails `dotnet test` too, but xUnit's echo of a failed test may be mended by a retry.
    for (const auto& [severity, text] : answer.notices)
        listener.said(
            {severity, text, completed && severity == Severity::error && !text.ends_with(" [FAIL]")});
    if (completed) return {How::completed, ""};
    if (answer.end == vstest::Answer::End::timed_out) return {How::stopped, ""};
    if (answer.answered) has_crashed_ = true;
    return {answer.answered ? How::crashed : How::broken, answer.complaint()};
}

}  // namespace testtape::dotnet
