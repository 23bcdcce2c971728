#include "analyzers/nunit/repro/goal.hpp"

#include <algorithm>
#include <array>
#include "analyzers/catalogue.hpp"

namespace testtape::nunit {
namespace {

constexpr auto about_files = std::to_array<std::string_view>(
    {rule::dump_intact, rule::dump_fresh, rule::file_intact, rule::sources_agree, rule::pair_consistent,
     rule::path_consistent, rule::totals_agree, rule::explore_replays, rule::final_replays,
     rule::run_replays});

bool is_fault(const Finding& finding) { return std::ranges::count(about_files, finding.code) == 0; }

Goal faults_from(Severity least, const Diagnosis& diagnosis) {
    Goal codes;
    for (const Finding& finding : diagnosis.findings) {
        if (is_fault(finding) && finding.severity >= least)
            codes.insert(finding.code == rule::translation_total ? rule::run_complete : finding.code);
    }
    return codes;
}

}  // namespace

Goal faults_in(const Diagnosis& diagnosis) { return faults_from(Severity::note, diagnosis); }

Goal gravest_faults_in(const Diagnosis& diagnosis) {
    const auto gravest = std::ranges::find_if(diagnosis.findings, is_fault);
    return gravest != diagnosis.findings.end() ? faults_from(gravest->severity, diagnosis) : Goal();
}

Study study_of(const Sample& sample) {
    return study_of({.known = {&sample.tree, true},
                     .request = sample.request,
                     .prediction = predict(sample.tree, sample.request)},
                    sample.assembly + ".dll");
}

bool behave_alike(const Prediction& a, const Prediction& b, const Tree& tree) {
    const auto stop_of = [](const Prediction& p) { return p.stop ? p.stop->kind : std::string_view(); };
    return stop_of(a) == stop_of(b) && std::ranges::all_of(tree.nodes(), [&](const Node& node) {
               const std::size_t i = tree.index_of(node);
               return node.suite || (a.finds(i) == b.finds(i) && a.fate_of(i) == b.fate_of(i));
           });
}

}  // namespace testtape::nunit
