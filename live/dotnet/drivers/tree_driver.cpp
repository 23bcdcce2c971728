#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <ranges>
#include <set>

#include "analyzers/nunit/analyzer.hpp"
#include "analyzers/nunit/run/batcher.hpp"
#include "engine/store/matcher.hpp"
#include "live/dotnet/drivers/drivers.hpp"
#include "live/dotnet/drivers/missed.hpp"
#include "recorder/intake.hpp"
#include "recorder/results/formats.hpp"
#include "recorder/vstest/runsettings_reader.hpp"
#include "schemas/result_words.hpp"

namespace testtape {
namespace {

/// Of an item.
struct Names {
    std::string own;
    std::string full;
};

/// Gives each start and each result of a batch to its item, by name. Equal names are taken in order.
class BatchResults {
public:
    BatchResults(const std::vector<Names>& all, std::span<const std::size_t> batch,
                 const TextMap<bool>& known)
        : known_(&known) {
        for (const std::size_t item : batch | std::views::reverse) {
            const auto& [own, full] = all[item];
            waiting_[full].push_back(item);
            by_part_[std::string(without_arguments(full))].push_back(item);
            by_part_[own].push_back(item);
        }
    }

    /// The first of that name that has no result.
    [[nodiscard]] std::optional<std::size_t> find(const Test& test) {
        // An argument such as the time is another in each process, and some hosts give only a display name.
        const bool by_part = !known_->contains(test.full_name);
        auto& names = by_part ? by_part_ : waiting_;
        const std::string_view part = test.full_name.empty() ? test.name : without_arguments(test.full_name);
        const auto namesakes = names.find(by_part ? part : test.full_name);
        if (namesakes == names.end()) return std::nullopt;
        std::vector<std::size_t>& open = namesakes->second;
        while (!open.empty() && finished_.contains(open.back())) open.pop_back();
        return open.empty() ? std::nullopt : std::optional(open.back());
    }

    void take(const Test& test, std::optional<Result> result, const run::Report& report) {
        const auto item = find(test);
        if (!result) return item ? report(run::Began{*item}) : void();
        ++heard_[test.full_name.empty() && item ? "" : test.full_name];
        if (item) finished_.insert(*item);
        // An explicit test gets a result when its fixture runs without it.
        const auto known = known_->find(test.full_name);
        const bool passed_over =
            known != known_->end() && known->second && result->outcome != Outcome::passed &&
            (result->outcome != Outcome::failed || contains(result->message, result_words::failed_fixture));
        if (item || !passed_over) report(run::Resulted{item, item ? "" : test.full_name, std::move(*result)});
    }

    [[nodiscard]] bool has_result(std::size_t item) const { return finished_.contains(item); }

    /// For a result in the engine's own file, which has those too that the adapter has not passed on.
    void take_unless_heard(const TestFinished& finished, const run::Report& report) {
        if (heard_.contains("")) return;
        if (++written_[finished.test.full_name] > heard_[finished.test.full_name])
            take(finished.test, finished.result, report);
    }

private:
    const TextMap<bool>* known_;
    TextMap<std::vector<std::size_t>> waiting_;  ///< The next one last.
    TextMap<std::vector<std::size_t>> by_part_;
    std::set<std::size_t> finished_;
    TextMap<std::size_t> heard_;
    TextMap<std::size_t> written_;
};

class EngineResults final : public Catalog {
public:
    EngineResults(BatchResults& batch, const run::Report& report) : batch_(&batch), report_(&report) {}

    void append(const Event& event) override {
        const auto* finished = std::get_if<TestFinished>(&event.body);
        if (finished == nullptr) return;
        const auto& [test, result] = *finished;
        if (!test.suite) return batch_->take_unless_heard(*finished, *report_);
        if (std::ranges::count(test.payload.fields, Field{"site", "TearDown"}) > 0)
            tear_downs.push_back(
                fmt::format("the tear-down of {} failed: {}", test.full_name, result.message));
    }

    std::vector<std::string> tear_downs;

private:
    BatchResults* batch_;
    const run::Report* report_;
};

class TreeDriver final : public LegDriver {
public:
    TreeDriver(std::shared_ptr<const StagedAssembly> assembly, nunit::Batcher batcher,
               const std::vector<run::Item>& items, std::shared_ptr<KeptListing> kept)
        : assembly_(std::move(assembly)), kept_(std::move(kept)), batcher_(std::move(batcher)) {
        names_.reserve(items.size());
        for (const run::Item& item : items) {
            names_.push_back({item.test.name, item.test.full_name});
            known_[item.test.full_name] |= !item.lane.empty();
        }
    }

private:
    [[nodiscard]] run::Ended run_leg(std::span<const std::size_t> items, dotnet::Harness::Request request,
                                     const run::Report& report, const std::stop_token& stop) const override {
        const std::filesystem::path folder = assembly_->scratch / std::to_string(++requests_);
        request.settings = batcher_.settings_for(items, missed_.items());
        request.settings.push_back({"NUnit.TestOutputXml", folder.string()});
        BatchResults batch(names_, items, known_);
        const auto take = [&](const Test& test, std::optional<Result> result) {
            batch.take(test, std::move(result), report);
        };
        bool told_of_fault = false;
        const auto pass_on = [&](const run::Said& said) {
            told_of_fault |= said.fails_run;
            report(said);
        };
        run::Ended ended = assembly_->harness->run(request, {take, pass_on}, stop);
        if (ended.how != run::Ended::How::completed) return ended;
        EngineResults results(batch, report);
        if (std::filesystem::is_directory(folder))
            Intake({results::nunit3_format()}, results).read(folder.string());
        // Microsoft.Testing.Platform does not pass them on.
        if (!told_of_fault)
            std::ranges::for_each(results.tear_downs, [&](const std::string& text) {
                report(run::Said{Severity::error, text, true});
            });
        for (const std::size_t item : items) {
            if (!batch.has_result(item)) missed_.add(item);
        }
        if (!kept_->confirm(folder, missed_.items().empty())) {
            report(
                run::Said{Severity::error,
                          "its tests are no longer those that the last run has listed, though no file has "
                          "changed. A source of test cases may read a database. Run again, to list them anew",
                          true});
        }
        return ended;
    }

    std::shared_ptr<const StagedAssembly> assembly_;
    std::shared_ptr<KeptListing> kept_;
    mutable std::atomic<int> requests_ = 0;
    mutable Missed missed_;
    nunit::Batcher batcher_;
    std::vector<Names> names_;
    TextMap<bool> known_;  ///< Each full name, and whether an explicit test has it.
};

}  // namespace

run::OpenSuite open_by_tree(const std::shared_ptr<const StagedAssembly>& assembly, const dotnet::Dump& dump,
                            const std::optional<std::string>& filter, std::shared_ptr<KeptListing> kept) {
    Analysis analysis({nunit::make_analyzer()});
    dump.read_into(analysis);
    const dotnet::Launch& launch = assembly->launch;
    if (!launch.settings_file.empty())
        Intake({vstest::runsettings_format()}, analysis).read(launch.settings_file.string());
    std::vector<std::string> notices;
    const nunit::JoinedRuns joined(analysis.store(), notices);
    const auto& all_files = joined.dumps();
    if (all_files.empty() || all_files.front().dump->tree.cases() == 0) return {};
    const nunit::AdapterRun listing = nunit::reconstruct(all_files.front());
    if (!listing.integrity.whole_tree) throw Error("the adapter's list of its tests cannot be read");
    nunit::Request request = nunit::request_of(listing);
    for (const auto& [path, value] : launch.settings) request.settings.values.set(path, value);
    request.settings.values.set(nunit::setting::filter_string, "");
    request.filter = filter;
    request.testing_platform = launch.testing_platform;

    nunit::Batcher batcher(listing.dump->tree.copy(), std::move(request));
    run::Suite suite{.framework = "nunit", .ordering = run::Ordering::listed, .items = batcher.items()};
    auto driver = std::make_unique<TreeDriver>(assembly, std::move(batcher), suite.items, std::move(kept));
    return {std::move(suite), std::move(driver)};
}

}  // namespace testtape
