#include <fmt/format.h>

#include <algorithm>

#include "cli/run/dotnet/drivers.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "replay/platform/witness.hpp"
#include "replay/vstest/filter_string.hpp"
#include "schemas/vstest.hpp"

namespace testtape::cli {
namespace {

std::string title_of(const Test& test) {
    return platform::Sighting{.name = test.name, .full_name = test.full_name}.title();
}

/// A row that appears only at run time has the id of its test case, and a display name of its own.
std::string row_of(const Test& reported, const Test& found) {
    if (reported.name == found.name || reported.name.empty()) return {};
    const std::string own = title_of(found);
    const std::string title = title_of({.name = reported.name, .full_name = found.full_name});
    const std::string_view rest = std::string_view(title).substr(std::min(own.size(), title.size()));
    const bool extends = title.starts_with(own) && (rest.starts_with('(') || rest.starts_with(" ("));
    return extends ? title : fmt::format("{} ({})", own, reported.name);
}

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

void split_name(Test& test) {
    const std::string_view name = std::string_view(test.full_name).substr(0, test.full_name.find('('));
    const std::size_t dot = name.rfind('.');
    if (test.class_name.empty() && dot != npos) test.class_name = name.substr(0, dot);
    if (test.method_name.empty()) test.method_name = trim(name.substr(dot + 1));
}

class CaseDriver final : public run::Driver {
public:
    CaseDriver(std::shared_ptr<const StagedAssembly> assembly, std::vector<vstest::TestCase> cases)
        : assembly_(std::move(assembly)), cases_(std::move(cases)) {}

    run::Ended run(std::span<const std::size_t> items, const run::Report& report,
                   const std::stop_token& stop) const override {
        std::vector<vstest::TestCase> tests;
        TextMap<std::vector<std::size_t>> by_id;  // Twins, the next one last.
        for (const std::size_t item : items) {
            tests.push_back(cases_[item]);
            auto& twins = by_id[cases_[item].test.id];
            twins.insert(twins.begin(), item);
        }
        const auto take = [&](const Test& test, std::optional<Result> result) {
            const auto twins = by_id.find(test.id);
            if (twins == by_id.end()) {
                if (result) report(run::Resulted{std::nullopt, title_of(test), std::move(*result)});
                return;
            }
            const std::size_t item = twins->second.back();
            if (!result) return report(run::Began{item});
            if (twins->second.size() > 1) twins->second.pop_back();
            report(run::Resulted{item, row_of(test, cases_[item].test), std::move(*result)});
        };
        return assembly_->harness.run(tests, {}, {take, report}, stop);
    }

private:
    std::shared_ptr<const StagedAssembly> assembly_;
    std::vector<vstest::TestCase> cases_;
};

}  // namespace

run::OpenSuite open_by_cases(const std::shared_ptr<const StagedAssembly>& assembly,
                             std::vector<vstest::TestCase> cases, const std::optional<std::string>& filter) {
    run::Suite suite{.framework = cases.front().executor};
    const auto parsed = filter ? std::optional(vstest::FilterString(*filter, {false, true})) : std::nullopt;
    // A framework may list its tests in another order each time.
    std::ranges::stable_sort(cases, {}, [](const vstest::TestCase& found) {
        return std::tie(found.test.full_name, found.test.name);
    });
    for (vstest::TestCase& found : cases) {
        split_name(found.test);
        run::Item& item = suite.items.emplace_back(
            run::Item{.test = found.test, .fixture = found.test.class_name, .twin = found.test.id});
        item.test.id = std::to_string(suite.items.size());
        item.test.full_name = title_of(found.test);
        const auto hit = [&](std::size_t clause) {
            return parsed->hits(clause, values_of(found.test, parsed->conditions()[clause].property,
                                                  suite.framework == "xunit"));
        };
        if (parsed && !parsed->matches(hit)) item.left_out = shortened(*filter, 200) + " does not match it";
    }
    return {std::move(suite), std::make_unique<CaseDriver>(assembly, std::move(cases))};
}

}  // namespace testtape::cli
