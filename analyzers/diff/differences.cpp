#include "analyzers/diff/differences.hpp"

#include <algorithm>

#include "analyzers/reports/wording.hpp"

namespace testtape::diff {
namespace {

std::vector<RunCondition> conditions_in(const Diagnosis& diagnosis) {
    auto all = diagnosis.explainer ? diagnosis.explainer->conditions() : std::vector<RunCondition>();
    const auto add = [&](RunCondition condition) {
        if (std::ranges::find(all, condition.name, &RunCondition::name) == all.end())
            all.push_back(std::move(condition));
    };
    const TestRun& run = diagnosis.run;
    for (const Detail& detail : run.details) {
        if (!detail.value || !detail.step.empty() || detail.name == "command_line" ||
            detail.name == "exit_code")
            continue;
        const bool is_range = contains(*detail.value, " ");
        add({factor::version, in_words(detail.name), *detail.value,
             detail.known == Known::recorded && !is_range});
    }
    if (!run.steps.empty() && run.steps.front().filter_in) {
        add({factor::filter, "filter", *run.steps.front().filter_in});
    } else if (run.scenario == "A") {
        add({factor::filter, "filter", "all tests"});
    }
    return all;
}

/// `4.6.1.0` is `4.6.1`, and `18.7.0-release-26423` is `18.7.0`.
std::string_view without_zeros(std::string_view version) {
    version = version.substr(0, version.find("-release"));
    while (version.ends_with(".0")) version.remove_suffix(2);
    return version;
}

bool known_to_differ(const CommonNames& names, const RunCondition& a, const RunCondition& b) {
    if (!a.known || !b.known) {
        return !a.could_be.empty() && !b.could_be.empty() &&
               std::ranges::find_first_of(a.could_be, b.could_be) == a.could_be.end();
    }
    if (a.kind == factor::version) return without_zeros(a.value) != without_zeros(b.value);
    return a.value != b.value &&
           names.without_folders(Side::a, a.value) != names.without_folders(Side::b, b.value);
}

}  // namespace

std::vector<Difference> differences_between(const CommonNames& names, const Diagnosis& a,
                                            const Diagnosis& b) {
    const std::vector<RunCondition> of_b = conditions_in(b);
    std::vector<Difference> differences;
    for (const RunCondition& own : conditions_in(a)) {
        const auto other = std::ranges::find(of_b, own.name, &RunCondition::name);
        if (other != of_b.end() && known_to_differ(names, own, *other))
            differences.push_back({own.kind, own.name, own.value, other->value});
    }
    return differences;
}

}  // namespace testtape::diff
