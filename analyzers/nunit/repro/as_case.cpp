#include "analyzers/nunit/repro/as_case.hpp"

#include <fmt/format.h>

#include "analyzers/nunit/analyzer.hpp"
#include "analyzers/nunit/regress/verdict.hpp"
#include "analyzers/nunit/repro/goal.hpp"
#include "engine/tape/tape_writer.hpp"
#include "replay/nunit/model/events.hpp"

namespace testtape::nunit {

ProjectFiles as_case(const Sample& sample, const Project& project) {
    ProjectFiles files;
    std::vector<std::string> sources;
    for (const auto& [name, text] : project.files) {
        if (!name.ends_with(".cs")) continue;
        files[name] = text;
        sources.push_back(name);
    }
    tape::TapeWriter tree;
    emit_listing(sample.tree, fmt::format("D_{}.dll.dump", sample.assembly), tree);
    files[repro_file::tree] = tree.close();

    const Report report{{diagnose(study_of(sample))}};
    const auto& findings = report.runs.front().findings;
    files[repro_file::held_case] = case_text(findings.empty() ? "No finding." : findings.front().message,
                                             {repro_file::tree}, sources, sample.request, outcome_of(report));
    return files;
}

}  // namespace testtape::nunit
