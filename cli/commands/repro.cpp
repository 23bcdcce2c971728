#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "analyzers/nunit/questions.hpp"
#include "analyzers/nunit/repro/as_case.hpp"
#include "analyzers/nunit/repro/minimize.hpp"
#include "analyzers/nunit/repro/readme.hpp"
#include "analyzers/nunit/repro/sampling.hpp"
#include "analyzers/nunit/repro/versions.hpp"
#include "cli/commands/commands.hpp"
#include "cli/providers.hpp"
#include "cli/question.hpp"
#include "engine/support/files.hpp"
#include "engine/support/shell.hpp"
#include "live/dotnet/packages.hpp"
#include "live/nunit/verification.hpp"
#include "live/os/file_writing.hpp"
#include "live/terminal.hpp"
#include "schemas/vstest.hpp"

namespace testtape::cli {
namespace {

using nunit::Goal;

Goal missing_from(const Goal& shown, const Goal& goal) {
    Goal missing;
    std::ranges::set_difference(goal, shown, std::inserter(missing, missing.end()));
    return missing;
}

std::string codes_of(const Goal& goal) { return fmt::to_string(fmt::join(goal, ", ")); }

class Repro final : public Command {
public:
    void declare(Arguments& arguments) override {
        question_.inputs().declare(arguments);
        arguments.required("-o,--output", folder_, "The folder to write the project to");
        arguments.flag("--minimize", minimize_,
                       "Keep only the tests, clauses and settings that the finding needs");
        arguments.flag("--verify", verify_,
                       "Build and run the project, and exit with 1 unless the finding appears");
        arguments.flag("--case", as_case_, "Write a case for regress, and no project");
        arguments.option("--finding", finding_,
                         "The code of the finding to reproduce; else the gravest ones");
        arguments.option("--run", run_,
                         "Which run of the inputs, from 1; else the one with the gravest finding");
        arguments.flag("--offline", offline_, "Do not ask NuGet whether it has the packages");
        arguments.flag("--force", force_, "Write into a folder that is not empty");
        question_.declare(arguments, true);
    }

    Exit run() override {
        check_folder();
        nunit::Sample sample = take_sample();

        if (minimize_) sample = smallest(std::move(sample));
        nunit::choose_versions(
            sample, [&](auto package, auto version) { return obstacle(package, version, sample); }, gaps_);
        const nunit::Project project = nunit::write_project(sample, gaps_);
        const nunit::Showing showing{nunit::diagnose(nunit::study_of(sample))};
        tell_unforeseen(showing.diagnosis);
        write(sample, project, showing);
        print(summary_of(sample, project));
        return verify_ ? verify(sample, project) : Exit::done;
    }

private:
    void check_folder() {
        question_.inputs().protect(folder_);
        std::error_code ignored;
        if (!std::filesystem::exists(folder_, ignored)) return;
        if (!std::filesystem::is_directory(folder_, ignored))
            throw Error(fmt::format("{}: it is a file. Name a folder for the project", folder_));
        if (!force_ && !std::filesystem::is_empty(folder_, ignored))
            throw Error(fmt::format("{}: it is not empty. Name another folder, or add --force", folder_));
    }

    nunit::Sample take_sample() {
        const auto [files, studies] = nunit::studies_for(question_.read());
        const nunit::Study& study = chosen_among(studies);
        goal_ = goal_of(nunit::check_invariants(study));
        nunit::Sample sample = nunit::sample_of(study, gaps_);
        if (!study.run.adapter.exact && !study.predicted) {
            gaps_.push_back(fmt::format("The files show the adapter only to be {}",
                                        study.run.adapter.text().value_or("one of any version")));
        }
        return sample;
    }

    [[nodiscard]] const nunit::Study& chosen_among(const std::vector<nunit::Study>& studies) const {
        if (run_) {
            const auto number = parse_integer(*run_).value_or(0);
            if (number < 1 || number > std::ssize(studies))
                throw Error(
                    fmt::format("--run {}: the inputs have {}", *run_, counted(studies.size(), "NUnit run")));
            return studies[static_cast<std::size_t>(number - 1)];
        }
        if (studies.size() == 1) return studies.front();
        std::vector<std::tuple<int, bool>> ranks;
        for (const nunit::Study& study : studies) {
            Diagnosis diagnosis = nunit::check_invariants(study);
            const Goal faults = nunit::gravest_faults_in(diagnosis);
            const Finding* finding = diagnosis.find(finding_.value_or(faults.empty() ? "" : *faults.begin()));
            ranks.emplace_back(finding != nullptr ? static_cast<int>(finding->severity) : -1,
                               !study.predicted);
        }
        const auto best = static_cast<std::size_t>(std::ranges::max_element(ranks) - ranks.begin());
        tell(fmt::format("taking run {} of {}, from {}. --run picks another", best + 1, studies.size(),
                         studies[best].run.dump->call->source.name));
        return studies[best];
    }

    [[nodiscard]] Goal goal_of(const Diagnosis& diagnosis) const {
        if (!finding_) return nunit::gravest_faults_in(diagnosis);
        const Goal faults = nunit::faults_in(diagnosis);
        if (faults.contains(*finding_)) return {*finding_};
        throw Error(fmt::format("--finding {}: the run has {}", *finding_,
                                faults.empty() ? "no finding to reproduce" : codes_of(faults)));
    }

    nunit::Sample smallest(nunit::Sample sample) {
        if (goal_.empty()) throw Error("the run has no finding for --minimize to keep. Leave --minimize out");
        const Goal lost =
            missing_from(nunit::faults_in(nunit::check_invariants(nunit::study_of(sample))), goal_);
        if (lost == goal_) {
            throw Error(
                fmt::format("the model does not give {} for these tests and this request, so it cannot tell "
                            "what to keep. "
                            "Leave --minimize out",
                            codes_of(goal_)));
        }
        if (!lost.empty()) gaps_.push_back("The model cannot keep " + codes_of(lost));
        goal_ = missing_from(lost, goal_);
        tests_before_ = sample.tree.cases();
        return nunit::minimized(std::move(sample), goal_);
    }

    /// Such a finding rests on what a tree does not show, as a crash or a name that changes does.
    void tell_unforeseen(const Diagnosis& predicted) {
        const Goal unforeseen = missing_from(nunit::faults_in(predicted), goal_);
        if (unforeseen.empty()) return;
        if (as_case_)
            throw Error(fmt::format("the model does not give {} for this run, so no case could hold it",
                                    codes_of(unforeseen)));
        gaps_.insert(gaps_.begin(),
                     fmt::format("The model does not give {} here, so the project may not show it",
                                 codes_of(unforeseen)));
    }

    [[nodiscard]] std::string obstacle(std::string_view package, const nunit::Version& version,
                                       const nunit::Sample& sample) const {
        if (package == vstest::adapter_package && version == nunit::Version{6, 2} &&
            sample.request.by_tests())
            return "wipes the dump of selected tests, which alone shows what ran";
        const bool asks = !offline_ && (verify_ || !as_case_);
        return asks && dotnet::is_missing(package, version.text()) ? "is not on NuGet" : "";
    }

    void write(const nunit::Sample& sample, const nunit::Project& project,
               const nunit::Showing& showing) const {
        nunit::ProjectFiles files = as_case_ ? nunit::as_case(sample, project) : project.files;
        if (!as_case_) files["README.md"] = nunit::write_readme(sample, project, showing, goal_, gaps_);
        const std::filesystem::path folder(folder_);
        for (const auto& [name, text] : files) question_.inputs().protect(folder / name);
        std::error_code error;
        std::filesystem::create_directories(folder, error);
        if (error) throw Error(fmt::format("{}: cannot be made: {}", folder_, error.message()));
        for (const auto& [name, text] : files) write_atomically(folder / name, text);
    }

    [[nodiscard]] std::string summary_of(const nunit::Sample& sample, const nunit::Project& project) const {
        const nunit::Request& request = sample.request;
        std::string text = fmt::format("{}: {}{}, for adapter {} and NUnit {}\n", printable(folder_),
                                       counted(sample.tree.cases(), "test"),
                                       tests_before_ ? " of " + grouped(*tests_before_) : "",
                                       request.adapter->version.text(), request.framework.version.text());
        if (!goal_.empty()) text += fmt::format("  to show   {}\n", codes_of(goal_));
        std::string command = "testtape regress " + typable(folder_);
        if (!as_case_)
            command = project.command.empty() ? "the selected tests, from an editor; see its README.md"
                                              : nunit::command_line_of(project);
        text += fmt::format("  run       {}\n", printable(command));
        for (const std::string& gap : gaps_)
            text += fmt::format("  {:<9} {}\n", &gap == &gaps_.front() ? "differs" : "",
                                shortened(printable(gap), 300));
        return text;
    }

    [[nodiscard]] Exit verify(const nunit::Sample& sample, const nunit::Project& project) const {
        if (tells_to_terminal()) tell("building and running the project");
        std::optional<Diagnosis> real = run_for_real(readers(), sample, project);
        std::string fault = "it left no evidence";
        if (real) {
            const Goal missing = missing_from(nunit::faults_in(*real), goal_);
            fault = goal_.empty() ? difference_from_model(*real, sample) : "";
            if (!missing.empty()) fault = "it does not show " + codes_of(missing);
            write(sample, project, {std::move(*real), true});
        }
        if (!fault.empty()) {
            print(fmt::format("not verified: the project was built and run, and {}\n", printable(fault)));
            return Exit::found;
        }
        print(goal_.empty()
                  ? "verified: the run has no finding, and a real run gives results for the same tests\n"
                  : fmt::format("verified: a real run shows {}\n", codes_of(goal_)));
        return Exit::done;
    }

    QuestionFlags question_;
    std::string folder_;
    std::optional<std::string> finding_;
    std::optional<std::string> run_;
    bool minimize_ = false;
    bool verify_ = false;
    bool as_case_ = false;
    bool offline_ = false;
    bool force_ = false;
    Goal goal_;
    nunit::Gaps gaps_;
    std::optional<std::size_t> tests_before_;
};

}  // namespace

std::unique_ptr<Command> make_repro() { return std::make_unique<Repro>(); }

}  // namespace testtape::cli
