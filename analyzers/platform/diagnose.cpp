#include "analyzers/platform/diagnose.hpp"

#include <algorithm>

#include "analyzers/platform/rules.hpp"
#include "analyzers/platform/story.hpp"

namespace testtape::platform {
namespace {

void check(const ObservedRun& run, Diagnosis& diagnosis) {
    check_files(run, diagnosis);
    check_end(run, diagnosis);
    check_tests(run, diagnosis);
    std::ranges::stable_sort(diagnosis.findings, std::greater(), &Finding::severity);
}

}  // namespace

Diagnosis diagnose(const Account& account, std::vector<TestCase> listed) {
    const ObservedRun run = observe(account, std::move(listed));
    Diagnosis diagnosis{.run = to_test_run(run), .headline = headline_of(run), .story = story_of(run)};
    check(run, diagnosis);
    return diagnosis;
}

void add_account(const Account& account, Diagnosis& diagnosis) {
    const ObservedRun run = observe(account, diagnosis.run.tests);
    complete(diagnosis.run, run);
    if (run.end.how == Ending::finished && diagnosis.find("run-complete") == nullptr)
        diagnosis.run.complete = true;
    if (run.end.broke_off() && !run.end.shared) diagnosis.run.complete = false;
    if (diagnosis.run.complete) diagnosis.settle("run-complete");
    if (!account.is_listing() && !account.witnesses.empty()) diagnosis.story.push_back(epilogue_of(run));
    check(run, diagnosis);
}

}  // namespace testtape::platform
