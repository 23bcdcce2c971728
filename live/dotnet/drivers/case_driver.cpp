#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "engine/support/text.hpp"
#include "live/dotnet/drivers/drivers.hpp"
#include "live/dotnet/drivers/items.hpp"
#include "live/dotnet/drivers/missed.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "replay/selection/prediction.hpp"
#include "replay/vstest/dialects.hpp"
#include "schemas/platform.hpp"

namespace testtape {
namespace {

class CaseDriver final : public LegDriver {
public:
    CaseDriver(std::shared_ptr<const StagedAssembly> assembly, std::vector<vstest::TestCase> cases)
        : assembly_(std::move(assembly)), cases_(std::move(cases)) {}

private:
    [[nodiscard]] run::Ended run_leg(std::span<const std::size_t> items, dotnet::Harness::Request request,
                                     const run::Report& report, const std::stop_token& stop) const override {
        if (request.host == nullptr) request.methods = whole_missed_methods(items);
        const bool by_method = !request.methods.empty();
        const auto key_of = [&](const Test& test) -> const std::string& {
            return by_method ? test.full_name : test.id;
        };
        TextMap<std::vector<std::size_t>> by_key;  // Twins, the next one last.
        for (const std::size_t item : items | std::views::reverse)
            by_key[key_of(cases_[item].test)].push_back(item);
        for (const std::size_t item : by_method ? items.first(0) : items)
            request.tests.push_back(cases_[item]);
        std::set<std::size_t> unheard(items.begin(), items.end());
        const auto take = [&](const Test& test, std::optional<Result> result) {
            const auto twins = by_key.find(key_of(test));
            if (twins == by_key.end()) {
                if (result) report_stranger(test, std::move(*result), report);
                return;
            }
            const std::size_t item = twins->second.back();
            if (!result) return report(run::Began{item});
            if (twins->second.size() > 1) twins->second.pop_back();
            unheard.erase(item);
            report(run::Resulted{item, by_method ? "" : row_of(test, cases_[item].test), std::move(*result)});
        };
        run::Ended ended = assembly_->harness->run(request, {take, report}, stop);
        if (ended.how == run::Ended::How::completed)
            std::ranges::for_each(unheard, [&](std::size_t item) { missed_.add(item); });
        return ended;
    }

    /// TUnit adds to a request the tests that those in it depend on.
    void report_stranger(const Test& test, Result result, const run::Report& report) const {
        if (assembly_->framework != "tunit")
            return report(run::Resulted{std::nullopt, title_of(test), std::move(result)});
        if (result.outcome == Outcome::failed) {
            report(run::Said{
                Severity::error,
                fmt::format("{}, which another test depends on, failed: {}", title_of(test), result.message),
                true});
        }
    }

    /// The methods of the items, if they were all missed and are all the cases of those methods.
    [[nodiscard]] std::vector<std::string> whole_missed_methods(std::span<const std::size_t> items) const {
        if (!assembly_->harness->selects_methods() || !std::ranges::includes(missed_.items(), items))
            return {};
        std::set<std::string> methods;
        for (const std::size_t item : items) methods.insert(cases_[item].test.full_name);
        const auto is_of_them = [&](const vstest::TestCase& found) {
            return methods.contains(found.test.full_name);
        };
        if (std::ranges::count_if(cases_, is_of_them) != std::ssize(items)) return {};
        return {methods.begin(), methods.end()};
    }

    mutable Missed missed_;
    std::shared_ptr<const StagedAssembly> assembly_;
    std::vector<vstest::TestCase> cases_;
};

}  // namespace

std::vector<bool> matches_of(const std::string& filter, const std::string& framework,
                             const std::filesystem::path& assembly, std::size_t size,
                             const std::function<Test(std::size_t)>& test_at) {
    const auto versions = dotnet::versions_of(assembly);
    vstest::Release release{.framework = framework == "xunit" ? "xunit" : "mstest"};
    if (const auto own = versions.find(platform::version::framework);
        own != versions.end() && framework == "mstest")
        release.version = nunit::Version::parse(own->second).value_or(release.version);
    const selection::Suite tests{
        .size = size, .test_at = test_at, .dialect_for = std::bind_front(vstest::dialect_of, release)};
    const selection::Prediction prediction(tests, filter);
    std::vector<bool> matches(size);
    for (std::size_t place = 0; place < size; ++place) matches[place] = prediction.matched[place];
    return matches;
}

run::OpenSuite open_by_cases(const std::shared_ptr<const StagedAssembly>& assembly,
                             std::vector<vstest::TestCase> cases, const std::optional<std::string>& filter) {
    run::Suite suite{.framework = cases.front().executor};
    for (vstest::TestCase& found : cases) suite.items.push_back(item_of(found.test, suite.items.size() + 1));
    if (suite.framework == "mstest")
        suite.ordering = assembly->launch.testing_platform ? run::Ordering::listed : run::Ordering::asked;
    if (filter) {
        const std::vector<bool> matches = matches_of(*filter, suite.framework, assembly->path, cases.size(),
                                                     [&](std::size_t place) { return cases[place].test; });
        for (std::size_t place = 0; place < cases.size(); ++place) {
            if (!matches[place]) suite.items[place].left_out = shortened(*filter, 200) + " does not match it";
        }
    }
    return {std::move(suite), std::make_unique<CaseDriver>(assembly, std::move(cases))};
}

}  // namespace testtape
