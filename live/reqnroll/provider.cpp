#include "live/reqnroll/provider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "engine/contracts/error.hpp"
#include "live/reqnroll/selection.hpp"
#include "recorder/reqnroll/project.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

std::string project_of(const FeaturePlace& place) {
    const std::vector<fs::path> projects = reqnroll::projects_above(place.file);
    if (projects.size() == 1) return fs::proximate(projects.front()).string();
    throw Error(fmt::format("{}: there is {} above it. Name its project or its assembly too",
                            place.file.string(),
                            projects.empty() ? "no C# project" : "more than one project"));
}

class ScenarioProvider final : public RunProvider {
public:
    explicit ScenarioProvider(std::unique_ptr<RunProvider> inner) : inner_(std::move(inner)) {}

    void declare(Flags& arguments) override { inner_->declare(arguments); }
    void complete(const RunDefaults& defaults) override { inner_->complete(defaults); }
    void take_foreign(const std::vector<std::string>& words) override { inner_->take_foreign(words); }
    void adjust(run::Options& options) const override { inner_->adjust(options); }
    void conclude(run::Journal& journal) override { inner_->conclude(journal); }
    [[nodiscard]] std::string first_flag() const override { return inner_->first_flag(); }
    [[nodiscard]] bool wants_output() const override { return inner_->wants_output(); }
    bool review(const Report& report, bool aside) override { return inner_->review(report, aside); }
    std::string take_appendix() override { return inner_->take_appendix(); }
    void stay_warm() override { inner_->stay_warm(); }
    [[nodiscard]] std::set<std::string> inputs() const override { return inner_->inputs(); }
    void tidy_up(const run::Order& order) override { inner_->tidy_up(order); }

    [[nodiscard]] std::vector<std::string> targets_in(const fs::path& folder) const override {
        return inner_->targets_in(folder);
    }

    [[nodiscard]] bool takes(const std::string& target) const override {
        return inner_->takes(target) || feature_place_in(target);
    }

    /// The other targets say where the scenarios are, if there are any.
    std::vector<run::OpenSuite> open(std::span<const std::string> targets, const run::Order& order) override {
        std::vector<FeaturePlace> places;
        std::vector<std::string> named;
        std::set<std::string> projects;
        for (const std::string& target : targets)
            inner_->takes(target) ? named.push_back(target) : places.push_back(*feature_place_in(target));
        for (const FeaturePlace& place : places) {
            if (!fs::is_regular_file(place.file))
                throw Error(fmt::format("{}: there is no such file", place.file.string()));
            if (named.empty()) projects.insert(project_of(place));
        }
        named.insert(named.end(), projects.begin(), projects.end());
        // The build comes first, since it writes the code that says which tests there are.
        run::Order own = order;
        own.whole &= places.empty();
        own.by_filter &= places.empty();
        std::vector<run::OpenSuite> suites = inner_->open(named, own);
        if (!places.empty()) keep_scenarios(places, suites);
        places_ = std::move(places);
        return suites;
    }

    /// Those of the classes that are to run.
    [[nodiscard]] std::vector<std::string> companions_of(const run::Suite& suite) override {
        std::set<std::string, std::less<>> types;
        for (const run::Item& item : suite.items) {
            if (item.is_to_run() && contains(item.test.full_name, "Feature."))
                types.insert(reqnroll::test_name_of(item.test).type);
        }
        types.erase("");
        std::vector<std::string> files;
        for (const fs::path& feature : types.empty() ? std::set<fs::path>() : features_for(suite)) {
            if (types.contains(type_of(feature)))
                std::ranges::move(reqnroll::files_to_keep(feature), std::back_inserter(files));
        }
        return files;
    }

private:
    void keep_scenarios(const std::vector<FeaturePlace>& places, std::vector<run::OpenSuite>& suites) {
        ScenarioSelection selection;
        for (const FeaturePlace& place : places) selection.add(resolver_, place);
        bool any = false;
        for (run::OpenSuite& opened : suites) {
            for (run::Item& item : opened.suite.items) {
                const bool held = selection.holds(item.test);
                any = any || held;
                if (!held && item.left_out.empty())
                    item.left_out = "it is not among the scenarios that were named";
            }
        }
        if (!any)
            throw Error(fmt::format("{}: its tests are not in the build. Build its project",
                                    places[0].file.string()));
    }

    [[nodiscard]] std::set<fs::path> features_for(const run::Suite& suite) const {
        std::set<fs::path> features;
        for (const FeaturePlace& place : places_) features.insert(place.file.lexically_normal());
        if (features.empty())
            std::ranges::move(reqnroll::features_behind(suite.path), std::inserter(features, features.end()));
        return features;
    }

    /// A feature that is broken is none of those that were built.
    std::string type_of(const fs::path& feature) {
        try {
            const auto mapping = resolver_.mapping_of(feature);
            return mapping->generated() != nullptr ? mapping->generated()->type : "";
        } catch (const Error&) {
            return {};
        }
    }

    std::unique_ptr<RunProvider> inner_;
    Resolver resolver_;
    std::vector<FeaturePlace> places_;
};

}  // namespace

std::unique_ptr<RunProvider> with_scenarios(std::unique_ptr<RunProvider> inner) {
    return std::make_unique<ScenarioProvider>(std::move(inner));
}

}  // namespace testtape
