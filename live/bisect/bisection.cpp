#include "live/bisect/bisection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analyzers/test_story.hpp"
#include "engine/bisect/host_lab.hpp"
#include "engine/run/legs.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"
#include "live/os/deadline.hpp"
#include "live/os/interrupt.hpp"
#include "live/run/progress_line.hpp"
#include "live/run/threaded_hosts.hpp"
#include "live/terminal.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

/// The project below this folder that a suite was built in, to spare the build of all the others. The path
/// may be another machine's, so its longest end counts that leads to one. No tape can point outside this
/// folder.
std::vector<std::string> project_of(const std::string& location, const RunProviders& providers) {
    const std::string path = replaced(location, "\\", "/");
    const std::size_t output = path.rfind("/bin/");
    if (output == npos || contains(path, "..") || contains(path, "//")) return {};
    for (std::size_t slash = path.find('/'); slash < output; slash = path.find('/', slash + 1)) {
        const fs::path folder = path.substr(slash + 1, output - slash - 1);
        if (std::error_code ignored; folder.has_root_path() || !fs::is_directory(folder, ignored)) continue;
        for (const auto& provider : providers) {
            if (auto targets = provider->targets_in(folder); !targets.empty()) return targets;
        }
    }
    return {};
}

struct Located {
    std::size_t suite = 0;
    bisect::Subject subject;
};

/// 0 for the same suite, built for the same target.
int distance_between(const run::Suite& suite, const Diagnosis& diagnosis) {
    return (file_name(suite.path) == file_name(diagnosis.run.assembly) ? 0 : 2) +
           (contains(replaced(diagnosis.naming.location, "\\", "/"), "/" + suite.variant + "/") ? 0 : 1);
}

Located locate(const std::vector<run::Suite>& suites, const BisectRequest& request) {
    std::multimap<int, Located> found;
    for (std::size_t i = 0; request.precedent && i < suites.size(); ++i) {
        if (auto subject = order::subject_in(suites[i], *request.precedent))
            found.emplace(distance_between(suites[i], *request.precedent->diagnosis),
                          Located{i, std::move(*subject)});
    }
    if (!found.empty()) return std::move(found.begin()->second);

    std::vector<std::string_view> names;
    std::vector<Located> places;
    for (std::size_t i = 0; i < suites.size(); ++i) {
        for (std::size_t item = 0; item < suites[i].items.size(); ++item) {
            names.push_back(suites[i].items[item].test.full_name);
            places.push_back({i, {.item = item}});
        }
    }
    const std::string_view name = tests_meant(request.query, names, 1).front();
    tell("no run of this test is at hand, so the suite's own order is taken");
    return places[static_cast<std::size_t>(std::ranges::find(names, name) - names.begin())];
}

/// Of `run`, for the tests of these legs as the trial had them.
std::string command_for(const bisect::Tests& tests, const std::vector<run::Leg>& legs,
                        const run::Suite& suite, const BisectRequest& request) {
    std::vector<std::string> words = {"testtape", "run"};
    words.insert(words.end(), request.run.targets.begin(), request.run.targets.end());
    // --in-order would part tests that have only shown the failure within one request.
    const bool is_one_request = legs.size() == 1 && run::legs_in_order(suite, tests).size() > 1;
    if (!tests.empty() && !is_one_request) {
        words.emplace_back("--in-order");
    } else if (request.run.options.strategy != run::Strategy::native) {
        words.insert(words.end(), {"--strategy", "native"});
    }
    for (const std::size_t item : tests)
        words.insert(words.end(), {"--test", suite.items[item].test.full_name});
    std::ranges::transform(words, words.begin(), shell_quoted);
    if (!request.options.empty()) words.push_back(request.options);
    return retyped(fmt::to_string(fmt::join(words, " ")));
}

void describe(const run::Suite& suite, std::size_t subject, const bisect::HostLab& lab,
              const BisectRequest& request, order::Bisection& found) {
    using enum bisect::Verdict;
    const auto command_after = [&](bisect::Tests tests) {
        const std::vector<run::Leg> legs = lab.legs_of(tests);
        tests.push_back(subject);
        return command_for(tests, legs, suite, request);
    };
    const bisect::Verdict verdict = found.answer.verdict;
    for (const std::size_t item : found.answer.culprits)
        found.culprits.push_back(suite.items[item].test.full_name);
    if (verdict == broken) found.failing_command = command_after(found.answer.culprits);
    if (verdict == needs) found.passing_command = command_after(found.answer.culprits);
    if (verdict == needs || verdict == fails_alone) found.failing_command = command_after({});
    if (verdict == race || verdict == whole_run) found.failing_command = command_for({}, {}, suite, request);
    found.failure = lab.failure();
    found.trials = lab.hosts_started();
    if (!found.culprits.empty()) return;
    found.obstacle = lab.obstacle();
    if (found.obstacle.empty() && !suite.one_leg_only.empty())
        found.obstacle = "the tests can run only in the framework's own order, since " + suite.one_leg_only;
}

}  // namespace

order::Bisection bisect_test(const RunProviders& providers, BisectRequest request) {
    const std::optional<order::Precedent>& precedent = request.precedent;
    if (precedent && request.run.targets.empty())
        request.run.targets = project_of(precedent->diagnosis->naming.location, providers);
    request.run.in_legs = true;
    const Coordinator coordinator(providers, request.run);
    const auto [index, subject] = locate(coordinator.suites(), request);
    const run::Suite& suite = coordinator.suites()[index];
    const auto is_other_build = [&](const run::Suite& other) {
        return file_name(other.path) == file_name(suite.path) && other.variant != suite.variant;
    };
    if (std::ranges::any_of(coordinator.suites(), is_other_build))
        request.options =
            trim(fmt::format("--target-framework {} {}", shell_quoted(suite.variant), request.options));

    order::Bisection found{
        .test = subject.row.empty() ? suite.items[subject.item].test.full_name : subject.row,
        .suite = suite.path,
        .failed_before = subject.failed,
        .had_other_hosts = precedent && precedent->has_other_hosts};
    if (precedent && precedent->seen)
        tell(fmt::format("{} {} there, after {}", found.test, subject.failed ? "failed" : "did not fail",
                         counted(subject.before.size(), "test")));
    const Instant began = now();
    ProgressLine line;
    run::ThreadedHosts hosts({coordinator.drivers()[index]}, request.run.least_memory, {});
    bisect::HostLab lab(suite, subject, request.run.options, hosts,
                        [&](const run::Progress& progress) { line.show(progress); });
    found.answer = bisect::search(bisect::question_about(subject, suite), lab);
    found.interrupted = is_interrupted();
    found.duration = now() - began;
    describe(suite, subject.item, lab, request, found);
    return found;
}

}  // namespace testtape
