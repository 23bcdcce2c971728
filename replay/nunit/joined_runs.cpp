#include "replay/nunit/joined_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"
#include "replay/nunit/adapter_run.hpp"
#include "replay/platform/grouping.hpp"
#include "schemas/nunit.hpp"
#include "schemas/platform.hpp"

namespace testtape::nunit {
namespace {

using About = platform::Claim::About;

/// Older engines and frameworks write whole seconds.
std::optional<Period> period_of(const Dump& dump) {
    const Span engine = dump.step(step::engine_run);
    const auto begun = engine.begin ? engine.begin->time : std::nullopt;
    if (const auto last = dump.record->last_result_end ? dump.record->last_result_end : begun) {
        const Ticks to = last->time_since_epoch();
        const Ticks from = begun && *begun < *last ? begun->time_since_epoch() : to;
        const auto latest = [](Ticks time) {
            return time % std::chrono::seconds(1) == Ticks() ? time + std::chrono::milliseconds(999) : time;
        };
        // A rounded start could lie in the run before.
        return Period{std::min(latest(from), to), latest(to), true};
    }
    const Record& call = *dump.call;
    if (!call.first_clock || call.last_clock < call.first_clock) return std::nullopt;
    return Period{*call.first_clock, *call.last_clock, false};
}

/// MapWarningTo can make any outcome of a warning. Before adapter 4, the console leaves out the failures
/// that come from a fixture.
platform::Claim count_claim(const AdapterRun& run, About about, Outcome outcome, std::string_view word) {
    const auto reported = [](const TestCase& test) { return test.finish && test.reported == true; };
    const auto unsure = [&](const TestCase& test) {
        if (!reported(test)) return false;
        const bool of_fixture = test.finish->outcome == Outcome::failed && test.executed == false;
        return test.finish->status == "Warning" ||
               (outcome == Outcome::failed && of_fixture && run.adapter.before({4}));
    };
    const std::size_t sure = run.count([&](const TestCase& test) {
        return reported(test) && !unsure(test) && test.finish->outcome == outcome;
    });
    return {about, "", sure, sure + run.count(unsure),
            run.dump->at(run.dump->closing, fmt::format("{} {}", counted(sure, "reported test"), word))};
}

platform::Marks marks_of(const RunFiles& run_files) {
    const AdapterRun run = reconstruct(run_files);
    const Dump& dump = *run.dump;
    platform::Marks marks{.source = &dump.call->source,
                          .role = std::string(provider_id),
                          .assembly = dump.path(),
                          .target_framework = platform::target_framework_in(dump.path()),
                          .period = period_of(dump),
                          .open_end = !run.end.normal()};
    const auto claim = [&](About about, std::string text, std::uint32_t line, std::string shows) {
        marks.claims.push_back({about, std::move(text), 0, 0, dump.at(line, std::move(shows))});
    };
    if (const Stated* filter = run.filters.request)
        claim(About::filter, filter->text, filter->line, "the filter was " + filter->text);
    if (const auto& initial = run.filters.initial) {
        const std::string scope = initial->is(FilterShape::Kind::none) ? "all" : "selected";
        claim(About::scope, scope, initial->line, fmt::format("the adapter looked for {} tests", scope));
    }
    if (!run.integrity.whole_tree) return marks;
    const std::string found = std::to_string(dump.tree.cases());
    claim(About::explored, "yes", dump.tree_end, "the adapter looked for tests");
    if (!run.bare_dump())
        claim(About::matched, found, dump.tree_end, "the number of tests found was " + found);
    if (run.end.how != Ending::ran || !run.results_known()) return marks;
    claim(About::finished, "yes", dump.closing, "the run came to its end");
    marks.claims.push_back(count_claim(run, About::passed, Outcome::passed, platform::count::passed));
    marks.claims.push_back(count_claim(run, About::failed, Outcome::failed, platform::count::failed));
    return marks;
}

}  // namespace

JoinedRuns::JoinedRuns(std::shared_ptr<const Store> store, std::vector<std::string>& notices)
    : files_(std::move(store)), dumps_(pair_up(files_, notices)) {
    const auto others = platform::records_in(*files_.store);
    if (others.empty()) return;
    std::vector<RunFiles*> runs;
    std::vector<platform::Marks> records;
    for (RunFiles& run_files : dumps_) {
        if (run_files.dump->is_listing()) continue;
        runs.push_back(&run_files);
        records.push_back(marks_of(run_files));
    }
    merger_.emplace(others, std::move(records), notices);
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const auto& [sources, stale] = merger_->placings()[i];
        runs[i]->sources = sources;
        runs[i]->stale = stale ? &*stale : nullptr;
        // The settings beside a stale dump are those of the later run.
        if (stale) runs[i]->settings = nullptr;
        take_settings(*runs[i]);
    }
    for (const platform::RunSources* sources : merger_->others()) add_other(*sources);
}

void JoinedRuns::add_other(const platform::RunSources& sources) {
    RunFiles other{.sources = &sources};
    if (sources.records.empty()) return others_.push_back(other);
    const Source& file = sources.records.front()->source;
    std::vector<RunFiles*> with_listing;
    for (RunFiles& run_files : dumps_) {
        const Dump* listing = run_files.dump->is_listing() ? run_files.dump : run_files.listing;
        if (listing == nullptr || !platform::closeness(listing->call->source, file)) continue;
        const bool unnamed = sources.assembly().empty() && sources.is_listing() && run_files.dump == listing;
        if (unnamed || platform::same_path(listing->path(), sources.assembly()))
            with_listing.push_back(&run_files);
    }
    if (!with_listing.empty() && sources.is_listing()) {
        // It tells of a discovery that has a dump, which says more.
        if (with_listing.front()->sources == nullptr && with_listing.front()->dump->is_listing())
            with_listing.front()->sources = &sources;
        return;
    }
    if (with_listing.size() == 1) {
        const RunFiles& holder = *with_listing.front();
        other.listing = holder.dump->is_listing() ? holder.dump : holder.listing;
    }
    other.settings = settings_beside(file, files_);
    take_settings(others_.emplace_back(other));
}

/// A log has the settings in effect. A command line has those that override a file's.
void JoinedRuns::take_settings(RunFiles& run_files) {
    const Record* record = run_files.sources != nullptr ? run_files.sources->settings() : nullptr;
    if (record == nullptr) return;
    const bool effective = record->fact(platform::fact::settings) != nullptr;
    const bool overrides = !effective && run_files.settings != nullptr;
    Settings& settings =
        settings_.emplace_back(overrides ? *run_files.settings : Settings{.source = record->source});
    for (const auto& [path, stated] : platform::settings_of(*record)) {
        settings.values.set(path, "");
        settings.add(path, stated.text, stated.line);
        if (overrides) settings.overriding_files.add(path, record->source.name, stated.line);
    }
    run_files.settings = &settings;
}

}  // namespace testtape::nunit
