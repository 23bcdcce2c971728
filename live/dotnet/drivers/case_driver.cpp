#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "engine/support/text.hpp"
#include "live/dotnet/drivers/drivers.hpp"
#include "live/dotnet/drivers/items.hpp"
#include "live/dotnet/drivers/missed.hpp"
#include "replay/vstest/filter_string.hpp"
#include "schemas/vstest.hpp"

namespace testtape {
namespace {

/// What the adapters of xUnit and MSTest give the platform for a property, upper-cased.
std::vector<std::string> values_of(const Test& test, std::string_view property, bool xunit) {
    const auto is = [&](std::string_view name) { return equal_ignoring_case(property, name); };
    if (is("FullyQualifiedName")) return {upper_cased(test.full_name)};
    if (is(xunit ? "DisplayName" : "Name")) return {upper_cased(test.name)};
    if (!xunit && is("ClassName")) return {upper_cased(test.class_name)};
    if (!xunit && is("Id")) return {upper_cased(test.id)};
    if (!xunit && is(vstest::category_property)) return {};
    std::vector<std::string> values;
    for (const auto& [name, value] : test.properties) {
        if (!xunit && name == vstest::category_property ? is("TestCategory") : is(name))
            values.push_back(upper_cased(value));
    }
    return values;
}

class CaseDriver final : public run::Driver {
public:
    CaseDriver(std::shared_ptr<const StagedAssembly> assembly, std::vector<vstest::TestCase> cases)
        : assembly_(std::move(assembly)), cases_(std::move(cases)) {}

    [[nodiscard]] run::Ended run(const run::Assignment& work, const run::Report& report,
                                 const std::stop_token& stop) const override {
        const std::span<const std::size_t> items = work.items;
        dotnet::Harness::Request request{
            .methods = whole_missed_methods(items), .native = work.native, .repeat = work.repeat};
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

private:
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

run::OpenSuite open_by_cases(const std::shared_ptr<const StagedAssembly>& assembly,
                             std::vector<vstest::TestCase> cases, const std::optional<std::string>& filter) {
    run::Suite suite{.framework = cases.front().executor};
    const auto parsed = filter ? std::optional(vstest::FilterString(*filter, {false, true})) : std::nullopt;

    for (vstest::TestCase& found : cases) {
        run::Item& item = suite.items.emplace_back(item_of(found.test, suite.items.size() + 1));
        const auto hit = [&](std::size_t clause) {
            return parsed->hits(clause, values_of(found.test, parsed->conditions()[clause].property,
                                                  suite.framework == "xunit"));
        };
        if (parsed && !parsed->matches(hit)) item.left_out = shortened(*filter, 200) + " does not match it";
    }
    return {std::move(suite), std::make_unique<CaseDriver>(assembly, std::move(cases))};
}

}  // namespace testtape
