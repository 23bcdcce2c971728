#include "analyzers/diff/differences.hpp"

#include <algorithm>

#include "analyzers/reports/wording.hpp"
#include "schemas/run.hpp"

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
        // Neither of these is a version, nor likely to be a cause.
        const bool is_aside = detail.name == "generation" || detail.name == "jobs";
        const std::string_view kind = is_aside                    ? "other"
                                      : detail.name == "strategy" ? factor::setting
                                                                  : factor::version;
        add({kind, in_words(detail.name), *detail.value, detail.known == Known::recorded && !is_range});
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

void add_differences(const CommonNames& names, const run::Origin& a, const run::Origin& b,
                     RunComparison& runs) {
    if (!a.is_known() || !b.is_known()) return;
    // A log also states the defaults, which a run of our own leaves out.
    const bool recorded_alike = (runs.a->run.records.front()->provider == run::provider_id) ==
                                (runs.b->run.records.front()->provider == run::provider_id);
    const auto add = [&](std::string_view kind, const run::Table& of_a, const run::Table& of_b, bool whole) {
        for (const auto& [name, values] : run::changes_between(of_a, of_b)) {
            const auto& [in_a, in_b] = values;
            if ((!whole && (in_a.empty() || in_b.empty())) ||
                names.without_folders(Side::a, in_a) == names.without_folders(Side::b, in_b) ||
                std::ranges::count(runs.differences, name, &Difference::name) > 0)
                continue;
            runs.differences.push_back(
                {kind, name, in_a.empty() ? "none" : in_a, in_b.empty() ? "none" : in_b});
        }
    };
    add(factor::setting, a.settings, b.settings, recorded_alike);
    add(factor::version, a.packages, b.packages, !a.packages.empty() && !b.packages.empty());
    // The assemblies say it better than the hash of the whole build.
    if (!runs.code.assemblies.empty())
        std::erase_if(runs.differences, [](const Difference& each) { return each.name == "build"; });
}

}  // namespace testtape::diff
