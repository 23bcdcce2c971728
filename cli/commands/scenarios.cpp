#include <fmt/format.h>

#include <algorithm>

#include "analyzers/reqnroll/listing.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/providers.hpp"
#include "live/history/store.hpp"
#include "live/reqnroll/resolver.hpp"
#include "live/terminal.hpp"
#include "recorder/intake.hpp"
#include "recorder/reqnroll/project.hpp"

namespace testtape::cli {
namespace {

class Scenarios final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("PATH", path_, "A feature file, X.feature:LINE, a folder or a project");
        arguments.several("INPUT", inputs_, "Where the outcomes come from; by default the tapes of `run`");
        arguments.option("--state", state_, "The folder with those tapes; else .testtape");
        arguments.flag("--json", json_, "Print JSON, with each result's steps, output and stack trace");
    }

    Exit run() override {
        const std::vector<reqnroll::Excerpt> excerpts = read_features();
        reqnroll::LastOutcomes outcomes(excerpts);
        inputs_.empty() ? read_own_tapes(outcomes) : read_inputs(outcomes);

        print(json_ ? listing_as_json(excerpts, outcomes) : listing_as_text(excerpts, outcomes));
        return exit_;
    }

private:
    /// What is broken costs only its own part of the listing.
    void go_on_after(const Error& error) {
        tell(error.what());
        exit_ = Exit::unusable;
    }

    std::vector<reqnroll::Excerpt> read_features() {
        Resolver resolver;
        if (const auto place = feature_place_in(path_)) return {resolver.excerpt_at(*place)};
        std::filesystem::path folder = path_;
        if (std::filesystem::is_regular_file(folder) && dotnet::is_target(folder))
            folder = std::filesystem::proximate(std::filesystem::absolute(folder).parent_path());
        if (!std::filesystem::is_directory(folder))
            throw Error(fmt::format("{}: it is no feature file, folder or project", path_));
        const auto files = reqnroll::features_in(folder);
        if (files.empty()) throw Error(fmt::format("{}: there is no feature file in it", path_));
        std::vector<reqnroll::Excerpt> excerpts;
        for (const auto& file : files) {
            try {
                excerpts.push_back(resolver.excerpt_at({file}));
            } catch (const Error& error) {
                go_on_after(error);
            }
        }
        return excerpts;
    }

    void read_inputs(reqnroll::LastOutcomes& outcomes) {
        Analysis analysis(analyzers(), Details::all);
        Inputs inputs;
        inputs.set(inputs_);
        try {
            inputs.read_into(analysis);
        } catch (const Error& error) {
            go_on_after(error);
        }
        std::ranges::for_each(outcomes.add(*analysis.store()), tell);
    }

    void read_own_tapes(reqnroll::LastOutcomes& outcomes) const {
        std::vector<std::string> tapes;
        std::error_code ignored;
        for (const auto& entry :
             std::filesystem::directory_iterator(tapes_folder(state_folder(state_)), ignored)) {
            if (entry.path().extension() == ".tape") tapes.push_back(entry.path().string());
        }
        std::ranges::sort(tapes);
        for (const std::string& tape : tapes) {
            Analysis analysis(analyzers(), Details::all);
            Intake intake({}, analysis);
            try {
                intake.read(tape);
            } catch (const Error& error) {
                tell(fmt::format("skipped {}", error.what()));
            }
            if (!intake.skipped().empty()) tell(fmt::format("skipped {}: it is no tape", tape));
            std::ranges::for_each(outcomes.add(*analysis.store()), tell);
        }
    }

    std::string path_;
    std::string state_;
    std::vector<std::string> inputs_;
    bool json_ = false;
    Exit exit_ = Exit::done;
};

}  // namespace

std::unique_ptr<Command> make_scenarios() { return std::make_unique<Scenarios>(); }

}  // namespace testtape::cli
