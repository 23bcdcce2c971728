#include "replay/nunit/binder.hpp"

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
std::optional<platform::Period> period_of(const Trace& trace) {
    const Span engine = trace.step(step::engine_run);
    const auto begun = engine.begin ? engine.begin->time : std::nullopt;
    if (const auto last = trace.last_result ? trace.last_result : begun) {
        const Ticks to = last->time_since_epoch();
        const Ticks from = begun && *begun < *last ? begun->time_since_epoch() : to;
        const auto latest = [](Ticks time) {
            return time % std::chrono::seconds(1) == Ticks() ? time + std::chrono::milliseconds(999) : time;
        };
        // A rounded start could lie in the run before.
        return platform::Period{std::min(latest(from), to), latest(to), true};
    }
    const Call& call = *trace.call;
    if (!call.first_clock || call.last_clock < call.first_clock) return std::nullopt;
    return platform::Period{*call.first_clock, *call.last_clock, false};
}

/// MapWarningTo can make any outcome of a warning. Before adapter 4, the console leaves out the failures
/// that come from a fixture.
platform::Claim count_claim(const AdapterRun& run, About about, Outcome outcome, std::string_view word) {
    const auto reported = [](const Case& test) { return test.finish != nullptr && test.reported == true; };
    const auto unsure = [&](const Case& test) {
        if (!reported(test)) return false;
        const bool of_fixture = test.finish->outcome == Outcome::failed && test.executed == false;
        return test.finish->status == "Warning" ||
               (outcome == Outcome::failed && of_fixture && run.adapter.before({4}));
    };
    const std::size_t sure = run.count(
        [&](const Case& test) { return reported(test) && !unsure(test) && test.finish->outcome == outcome; });
    return {about, "", sure, sure + run.count(unsure),
            run.trace->at(run.trace->closing, fmt::format("{} {}", counted(sure, "reported test"), word))};
}

platform::Marks marks_of(const Dossier& dossier) {
    const AdapterRun run = reconstruct(dossier);
    const Trace& trace = *run.trace;
    platform::Marks marks{.source = &trace.call->source,
                          .role = std::string(provider_id),
                          .assembly = trace.path(),
                          .target_framework = platform::target_framework_in(trace.path()),
                          .period = period_of(trace),
                          .open_end = !run.end.normal()};
    const auto claim = [&](About about, std::string text, std::uint32_t line, std::string shows) {
        marks.claims.push_back({about, std::move(text), 0, 0, trace.at(line, std::move(shows))});
    };
    if (const Stated* filter = run.filters.request)
        claim(About::filter, filter->text, filter->line, "the filter was " + filter->text);
    if (const auto& initial = run.filters.initial) {
        const std::string scope = initial->is(FilterShape::Kind::none) ? "all" : "selected";
        claim(About::scope, scope, initial->line, fmt::format("the adapter looked for {} tests", scope));
    }
    if (!run.integrity.whole_tree) return marks;
    const std::string found = std::to_string(trace.tree.cases());
    claim(About::explored, "yes", trace.tree_end, "the adapter looked for tests");
    if (!run.bare_dump())
        claim(About::matched, found, trace.tree_end, "the number of tests found was " + found);
    if (run.end.how != Ending::ran || !run.results_known()) return marks;
    claim(About::finished, "yes", trace.closing, "the run came to its end");
    marks.claims.push_back(count_claim(run, About::passed, Outcome::passed, platform::count::passed));
    marks.claims.push_back(count_claim(run, About::failed, Outcome::failed, platform::count::failed));
    return marks;
}

}  // namespace

Binder::Binder(const TraceFold& dumps, const platform::WitnessFold& others, std::vector<std::string>& notices)
    : dumps_(pair_up(dumps, notices)) {
    const auto witnesses = others.witnesses();
    if (witnesses.empty()) return;
    std::vector<Dossier*> runs;
    std::vector<platform::Marks> records;
    for (Dossier& dossier : dumps_) {
        if (dossier.trace->is_listing()) continue;
        runs.push_back(&dossier);
        records.push_back(marks_of(dossier));
    }
    merger_.emplace(witnesses, std::move(records), notices);
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const auto& [account, stale] = merger_->placings()[i];
        runs[i]->account = account;
        runs[i]->stale = stale ? &*stale : nullptr;
        // The settings beside a stale dump are those of the later run.
        if (stale) runs[i]->settings = nullptr;
        take_settings(*runs[i]);
    }
    for (const platform::Account* account : merger_->others()) add_other(*account, dumps);
}

void Binder::add_other(const platform::Account& account, const TraceFold& fold) {
    Dossier other{.account = &account};
    if (account.witnesses.empty()) return others_.push_back(other);
    const Source& file = account.witnesses.front()->source;
    std::vector<Dossier*> with_listing;
    for (Dossier& dossier : dumps_) {
        const Trace* listing = dossier.trace->is_listing() ? dossier.trace : dossier.listing;
        if (listing == nullptr || !platform::closeness(listing->call->source, file)) continue;
        const bool unnamed = account.assembly().empty() && account.is_listing() && dossier.trace == listing;
        if (unnamed || platform::same_path(listing->path(), account.assembly()))
            with_listing.push_back(&dossier);
    }
    if (!with_listing.empty() && account.is_listing()) {
        // It tells of a discovery that has a dump, which says more.
        if (with_listing.front()->account == nullptr && with_listing.front()->trace->is_listing())
            with_listing.front()->account = &account;
        return;
    }
    if (with_listing.size() == 1) {
        const Dossier& holder = *with_listing.front();
        other.listing = holder.trace->is_listing() ? holder.trace : holder.listing;
    }
    other.settings = settings_beside(file, fold);
    take_settings(others_.emplace_back(other));
}

/// A log has the settings in effect. A command line has those that override a file's.
void Binder::take_settings(Dossier& dossier) {
    const platform::Witness* witness = dossier.account != nullptr ? dossier.account->settings() : nullptr;
    if (witness == nullptr) return;
    const bool effective = witness->fact(platform::fact::settings) != nullptr;
    const bool overrides = !effective && dossier.settings != nullptr;
    Settings& settings =
        settings_.emplace_back(overrides ? *dossier.settings : Settings{.source = witness->source});
    for (const auto& [path, stated] : witness->settings) {
        settings.values.set(path, "");
        settings.add(path, stated.text, stated.line);
        if (overrides) settings.overriding_files.add(path, witness->source.name, stated.line);
    }
    dossier.settings = &settings;
}

}  // namespace testtape::nunit
