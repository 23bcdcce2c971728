#include "analyzers/nunit/messages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyzers/catalogue.hpp"
#include "analyzers/nunit/mtp_rules.hpp"
#include "analyzers/platform/diagnose.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/model/dialects.hpp"
#include "replay/platform/announcements.hpp"
#include "replay/platform/ending.hpp"
#include "schemas/nunit.hpp"
#include "schemas/platform.hpp"

namespace testtape::nunit {
namespace {

namespace fact = platform::fact;
namespace announced = platform::announced;
using platform::SourcedFact;

Request request_in(const RunFiles& run_files, const VersionRange& adapter) {
    const platform::RunSources& sources = *run_files.sources;
    Request request{.adapter = release_at(adapter.newest),
                    .framework = {Version{4, 5}},
                    .testing_platform = sources.fact(fact::platform).is("mtp")};
    if (run_files.settings != nullptr) request.settings = *run_files.settings;
    if (const SourcedFact filter = sources.whole_filter()) {
        request.settings.values.set(setting::filter_string, "");
        request.filter = filter.text();
    }
    if (sources.own_fact(announced::discovery_method).is("Legacy"))
        request.settings.values.set(setting::discovery_method, "Legacy");
    return request;
}

/// What the adapter does with a filter depends on how many tests it matches, and not on which.
Prediction predict_for_one_match(const Request& request) {
    Tree tree;
    tree.add({.id = "1", .suite = true, .type = "Assembly", .state = RunState::runnable}, 0);
    tree.add({.id = "2",
              .parent_id = "1",
              .full_name = "F",
              .suite = true,
              .type = "TestFixture",
              .state = RunState::runnable},
             0);
    tree.add({.id = "3", .parent_id = "2", .full_name = "F.T", .state = RunState::runnable}, 0);
    return predict(tree, request, Extent::explored);
}

bool keeps_filter(Request request, std::size_t limit) {
    request.settings.values.set(setting::select_limit, std::to_string(limit));
    const Prediction prediction = predict_for_one_match(request);
    return !prediction.final || !prediction.final->is_none();
}

std::string command_that_proves(const platform::RunSources& sources) {
    const SourcedFact command = sources.fact(fact::command_line);
    return fmt::format(
        "the adapter's dump, which alone shows tests that ran and were not reported. Run  testtape record -- "
        "{}",
        !command                        ? "YOUR TEST COMMAND"
        : command.by == sources.command ? retyped(command.text())
                                        : command.text());
}

void count_above_limit(const RunFiles& run_files, const Request& request, Diagnosis& diagnosis) {
    const platform::RunSources& sources = *run_files.sources;
    const SourcedFact loaded = sources.own_fact(announced::loaded);
    const auto count = static_cast<std::size_t>(loaded ? parse_integer(loaded.text()).value_or(0) : 0);
    const auto limit = request.settings.select_limit();
    if (!limit || count <= *limit || !sources.own_fact(announced::scope).is("selected") ||
        request.settings.legacy_discovery() || !request.adapter->has(Trait::checks_every_filter))
        return;
    const bool shown = request.filter || request.settings.where() != nullptr;
    if (shown && keeps_filter(request, 0)) return;
    const bool limit_known =
        sources.fact(fact::settings) || request.settings.values.find(setting::select_limit) != nullptr;
    std::vector<std::string_view> unless;
    if (!limit_known) unless.emplace_back("your settings raise the limit");
    if (!shown) unless.emplace_back("the filter has TestCategory= or TestCategory!=");
    Finding finding{.code = rule::filter_survives,
                    .severity = Severity::warning,
                    .message = fmt::format("{} match, which is more than AssemblySelectLimit ({})",
                                           counted(count, "test"), grouped(*limit)),
                    .cause =
                        "the adapter then drops the filter, executes every test of the assembly, and reports "
                        "only the matches",
                    .evidence = {loaded.evidence("the adapter counts the matches")},
                    .step = std::string(step::explore)};
    if (!unless.empty()) finding.cause += fmt::format("; unless {}", fmt::join(unless, ", or "));
    if (shown && keeps_filter(request, 1)) {
        const Field higher{std::string(setting::select_limit), std::to_string(count)};
        finding.fixes = {{fmt::format("add  -- {}={}", higher.name, higher.value),
                          {higher},
                          "simulated only on the count of matches: the filter reaches NUnit"}};
    }
    diagnosis.findings.push_back(std::move(finding));
}

void filter_faults(const RunFiles& run_files, const Request& request, const Tree* tree,
                   Diagnosis& diagnosis) {
    if (!request.filter || diagnosis.find(rule::run_complete) != nullptr ||
        request.settings.legacy_discovery())
        return;
    const Readings readings = read_both_ways(*request.filter, request, tree);
    if (readings.remarks.empty() || readings.remarks.front().severity == Severity::note) return;
    const bool none = run_files.sources->own_fact(announced::matched).is("0") ||
                      run_files.sources->own_fact(fact::no_match);
    diagnosis.findings.push_back(
        {.code = rule::dialects_agree,
         .severity = Severity::warning,
         .message = fmt::format("{}the adapter does not read the filter as it was meant",
                                none ? "nothing matches, and " : ""),
         .cause = readings.remarks.front().text,
         .evidence = {run_files.sources->whole_filter().evidence("the filter is " + *request.filter)},
         .step = std::string(step::run_tests)});
    std::ranges::rotate(diagnosis.findings, diagnosis.findings.end() - 1);
}

std::optional<std::string> scenario_of(const platform::RunSources& sources, const Request& request) {
    if (sources.fact(fact::request).is("tests")) return request.testing_platform ? "M" : "C/D";
    if (request.design_mode()) return request.testing_platform ? "M" : "S";
    if (sources.filter()) return "B";
    if (!sources.shows_request()) return std::nullopt;
    return request.settings.where() != nullptr ? "W" : "A";
}

}  // namespace

void explain_exception(const RunFiles& run_files, const VersionRange& adapter, Diagnosis& diagnosis) {
    Finding* broke = diagnosis.find(rule::run_complete);
    const platform::End end = platform::end_of(*run_files.sources);
    const Request request = request_in(run_files, adapter);
    if (broke == nullptr || broke->cause_modelled || end.how != platform::Ending::threw || !request.filter)
        return;
    const auto stop = predict_for_one_match(request).stop;
    if (!stop || !stop->where) return;
    broke->message = "no test ran, because the filter cannot be read";
    broke->cause =
        fmt::format("{}. To see where, run: testtape filter {}", stop->reason, typable(*request.filter));
    broke->step = step::run_tests;
    broke->evidence.push_back(run_files.sources->whole_filter().evidence("the filter is " + *request.filter));
}

Diagnosis diagnose_without_dump(const RunFiles& run_files) {
    const platform::RunSources& sources = *run_files.sources;
    const auto listing =
        run_files.listing != nullptr ? std::optional(reconstruct({.dump = run_files.listing})) : std::nullopt;
    const bool has_tree = listing && listing->integrity.whole_tree;
    std::vector<TestCase> listed = has_tree ? listing->tests : std::vector<TestCase>();
    for (TestCase& test : listed)
        test = {.id = test.id, .name = test.name, .on_request = test.on_request, .foreknown = true};
    Diagnosis diagnosis = platform::diagnose(sources, std::move(listed));
    if (listing) diagnosis.run.files.push_back(run_files.listing->call->source.name);
    if (diagnosis.run.provider != provider_id || sources.is_listing()) return diagnosis;

    VersionRange adapter;
    narrow(adapter, sources);
    const SourcedFact stated = sources.version(platform::version::adapter);
    if (adapter.evidence.empty() && stated && Version::parse(stated.text()) < adapter.oldest)
        return diagnosis;
    if (!adapter.evidence.empty()) {
        diagnosis.headline.front() = "NUnit adapter " + adapter.text().value_or("");
        std::ranges::find(diagnosis.run.details, "adapter", &Detail::name)->value = adapter.text();
    }
    const Request request = request_in(run_files, adapter);
    if (run_files.settings != nullptr &&
        std::ranges::count(diagnosis.run.files, run_files.settings->source.name) == 0)
        diagnosis.run.files.push_back(run_files.settings->source.name);
    diagnosis.run.scenario = scenario_of(sources, request);
    if (const Stated* where = request.settings.where();
        where != nullptr && !sources.filter() && !sources.fact(fact::request).is("tests")) {
        const auto asked = std::ranges::find(diagnosis.story, "asked for", &StoryLine::label);
        if (asked != diagnosis.story.end()) asked->what = "Where: " + where->text;
    }
    explain_exception(run_files, adapter, diagnosis);
    explain_unread_selection(sources, request, has_tree ? &*listing : nullptr, diagnosis);
    filter_faults(run_files, request, has_tree ? &run_files.listing->tree : nullptr, diagnosis);
    count_above_limit(run_files, request, diagnosis);
    const bool narrowed = sources.filter() || sources.fact(fact::request).is("tests") ||
                          sources.own_fact(announced::scope).is("selected");
    if (narrowed && platform::end_of(sources).how != platform::Ending::threw)
        diagnosis.undetermined.push_back({rule::no_widening, command_that_proves(sources)});
    std::ranges::stable_sort(diagnosis.findings, std::greater(), &Finding::severity);
    return diagnosis;
}

}  // namespace testtape::nunit
