#pragma once

#include <catch2/catch.hpp>

#include "analyzers/run/analyzer.hpp"
#include "analyzers/run/summary.hpp"
#include "engine/run/scheduler.hpp"
#include "tests/unit/fake_hosts.hpp"

namespace testtape::test {

using namespace std::chrono_literals;
using Does = Behaviour::Kind;

/// Its tests are named F0.t0 and so on, after the prefix.
inline run::Suite suite_of(int fixtures, int tests, std::optional<Ticks> expected = {},
                           const std::string& prefix = "") {
    run::Suite suite{.path = prefix + "suite", .start_up = 1s};
    for (int f = 0; f < fixtures; ++f) {
        for (int t = 0; t < tests; ++t) {
            const std::string fixture = prefix + "F" + std::to_string(f);
            const std::string name = fixture + ".t" + std::to_string(t);
            suite.items.push_back(
                {.test = {.id = name, .full_name = name}, .fixture = fixture, .expected = expected});
        }
    }
    return suite;
}

inline FakeHosts::Script only(const std::string& odd, Behaviour behaviour, int times = 1000) {
    return [=](const std::string& name, int before) {
        return name == odd && before < times ? behaviour : Behaviour();
    };
}

/// A whole run on fake hosts.
struct Rehearsal : Analysis {
    Rehearsal(std::vector<run::Suite> given, FakeHosts::Script script)
        : Analysis({run::make_analyzer()}, Details::all),
          suites(std::move(given)),
          hosts(suites, std::move(script)) {}

    void run(const run::Options& options) {
        run::Journal journal(*this, "tape", hosts.now());
        whole = run::execute(suites, run::make_plan(suites, options), options, hosts, journal,
                             [&](const run::Progress& now) {
                                 progress = now;
                                 notices.insert(notices.end(), now.notices.begin(), now.notices.end());
                             });
        journal.end(hosts.now());
        outcome = report();
        summary = run::summarize(outcome);
        for (const Diagnosis& diagnosis : outcome.runs) {
            for (const Finding& finding : diagnosis.findings) findings[finding.code] = finding.tests;
        }
        REQUIRE(hosts.alive() == 0);
        REQUIRE(hosts.most_at_once <= options.jobs);
    }

    std::vector<run::Suite> suites;
    FakeHosts hosts;
    Report outcome;
    run::Summary summary;
    run::Progress progress;
    std::map<std::string, std::vector<std::string>> findings;
    std::vector<std::string> notices;
    bool whole = false;
};

using Findings = decltype(Rehearsal::findings);

inline bool overlap(const FakeHosts::Stay& a, const FakeHosts::Stay& b) {
    return &a != &b && a.from < b.to && b.from < a.to;
}

/// As under `-j`.
inline run::Options spread(run::Options options) {
    options.strategy = run::Strategy::smart;
    return options;
}

}  // namespace testtape::test
