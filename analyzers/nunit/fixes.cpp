#include "analyzers/nunit/fixes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "analyzers/catalogue.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/model/filter_writer.hpp"

namespace testtape::nunit {
namespace {

using Change = std::vector<Field>;

constexpr std::size_t longest_filter = 300;

/// These are about the files, or about nothing that a request can change.
constexpr auto beyond_fixing = std::to_array<std::string_view>(
    {rule::dump_intact, rule::events_paired, rule::totals_agree, rule::path_consistent, rule::pair_consistent,
     rule::names_unique, rule::result_reportable, rule::dump_fresh, rule::names_stable});

Field set(std::string_view path, std::string value) { return {std::string(path), std::move(value)}; }

Request changed(Request request, const Change& change) {
    for (const auto& [name, value] : change) {
        if (name == "filter") {
            request.filter = value;
        } else if (name == "adapter") {
            request.adapter = release_at(Version::parse(value).value());
        } else if (name == "platform") {
            request.testing_platform = false;
        } else if (name == "framework") {
            request.framework = {Version::parse(value).value()};
        } else {
            request.settings.values.set(name, value);
        }
    }
    return request;
}

class FixSearch {
public:
    FixSearch(const Derivation& derivation, Intent intent)
        : derivation_(&derivation),
          request_(&derivation.request),
          tree_(&derivation.tree()),
          intent_(std::move(intent)) {}

    [[nodiscard]] std::vector<Fix> find() const {
        std::vector<Fix> fixes;
        const auto first_that_works = [&](const std::vector<Change>& changes) {
            for (const Change& change : changes) {
                if (auto fix = attempt(change)) return fixes.push_back(std::move(*fix));
            }
        };
        first_that_works(small_settings());
        // On a part of the tree, another filter or another reader of it could match tests that are not in
        // sight.
        if (!derivation_->known.whole) return fixes;
        const bool by_setting = !fixes.empty();
        first_that_works(filters());
        if (!by_setting) first_that_works(other_readers());
        first_that_works(upgrades());
        if (request_->selects_by_filter()) first_that_works({{set("platform", "vstest")}});
        return fixes;
    }

private:
    [[nodiscard]] std::vector<Field> limits() const {
        const auto ordinary = std::ranges::count_if(tree_->nodes(), [&](const Node& n) {
            return intent_.matched[tree_->index_of(n)] && !n.is_explicit;
        });
        const std::set<std::size_t> counts = {static_cast<std::size_t>(ordinary), size_of(intent_.matched),
                                              derivation_->prediction.input.size()};
        std::vector<Field> higher;
        for (const std::size_t count : counts) {
            if (count > request_->settings.select_limit())
                higher.push_back(set(setting::select_limit, std::to_string(count)));
        }
        return higher;
    }

    /// Each of `singles` that changes something, then each with a higher limit.
    [[nodiscard]] std::vector<Change> with_limits(const std::vector<Field>& singles) const {
        std::vector<Change> changes;
        changes.reserve(singles.size());
        for (const Field& single : singles) changes.push_back({single});
        for (const Field& single : singles) {
            for (const Field& limit : limits()) changes.push_back({single, limit});
        }
        return changes;
    }

    /// A higher limit, or a setting put back to its default.
    [[nodiscard]] std::vector<Change> small_settings() const {
        const Settings& settings = request_->settings;
        std::vector<Field> defaults;
        for (const auto path : {setting::prefilter, setting::parent_names, setting::skip_when_empty}) {
            if (settings.is_on(path)) defaults.push_back(set(path, "false"));
        }
        if (settings.is(setting::use_nunit_filter, "false"))
            defaults.push_back(set(setting::use_nunit_filter, "true"));
        if (settings.legacy_discovery()) defaults.push_back(set(setting::discovery_method, "Current"));
        if (!request_->selected && request_->design_mode())
            defaults.push_back(set(setting::design_mode, "false"));
        std::vector<Change> changes;
        for (const Field& limit : limits()) changes.push_back({limit});
        std::ranges::move(with_limits(defaults), std::back_inserter(changes));
        return changes;
    }

    [[nodiscard]] std::vector<Change> other_readers() const {
        std::vector<Field> readers = {set(setting::discovery_method, "Legacy")};
        // From 4.2 this runs every test, whatever the filter matches.
        if (request_->filter_string() && !request_->adapter->has(Trait::checks_every_filter))
            readers.push_back(set(setting::use_nunit_filter, "false"));
        return with_limits(readers);
    }

    [[nodiscard]] std::vector<Change> filters() const {
        if (!request_->filter || request_->selected) return {};
        const std::string& old = *request_->filter;
        const std::string mended = respelt(old, read_both_ways(old, *request_, tree_), *tree_);
        std::vector<std::string> texts = {
            mended, (contains(mended, "|") ? fmt::format("({})", mended) : mended) + "&TestCategory!=Unused"};
        for (const Writing writing : {Writing::for_msbuild, Writing::by_full_names}) {
            if (size_of(intent_.must_run) * 20 < longest_filter)
                texts.push_back(write_filter(intent_.must_run, *request_, *tree_, writing).value_or(""));
        }
        // One that can be pasted into any command comes first.
        std::ranges::stable_partition(texts, survives_msbuild);
        std::vector<Change> changes;
        for (const std::string& text : texts) {
            if (!text.empty() && text != old && text.size() <= std::max(longest_filter, old.size() + 40))
                changes.push_back({set("filter", text)});
        }
        return changes;
    }

    [[nodiscard]] std::vector<Change> upgrades() const {
        std::vector<Change> changes;
        std::uint32_t tried = request_->adapter->traits;
        for (const Release& release : releases()) {
            // 4.2.0 runs every test of an assembly in which nothing matches.
            const bool sound = release.has(Trait::keeps_unmatched_filter);
            if (release.version > request_->adapter->version && sound &&
                std::exchange(tried, release.traits) != release.traits) {
                changes.push_back({set("adapter", release.version.text())});
            }
        }
        for (const Version framework : {Version{3, 14, 0}, Version{4, 2, 2}, Version{4, 5, 1}}) {
            // A new major version needs changes to the tests.
            if (framework > request_->framework.version &&
                framework.major == request_->framework.version.major)
                changes.push_back({set("framework", framework.text())});
        }
        return changes;
    }

    [[nodiscard]] std::optional<Fix> attempt(const Change& change) const {
        const Prediction prediction = predict(*tree_, changed(*request_, change));
        if (!intent_.is_met_by(*tree_, prediction)) return std::nullopt;
        const auto running = static_cast<std::size_t>(std::ranges::count_if(
            tree_->nodes(), [&](const Node& n) { return !n.suite && prediction.runs(tree_->index_of(n)); }));
        Fix fix{text_of(change), change, "simulated: no test runs", derivation_->known.whole};
        if (running > 0)
            fix.proof = running == 1 ? "simulated: only the 1 test that you asked for runs"
                                     : fmt::format("simulated: only the {} tests that you asked for run",
                                                   grouped(running));
        if (change.front().name == "filter" && !survives_msbuild(change.front().value)) {
            fix.proof += "; for dotnet test on a project, write " +
                         printable(typable(for_msbuild(change.front().value)));
        }
        if (fix.proven) return fix;
        const auto lets_all_through = [](const std::optional<Filter>& filter) {
            return !filter || filter->is_none() || filter->xml == "<filter></filter>";
        };
        if (lets_all_through(prediction.initial) || lets_all_through(prediction.final)) return std::nullopt;
        fix.proof = fmt::format("simulated only on the {} in the dump; add the D_*.dump file to prove it",
                                counted(tree_->cases(), "test"));
        return fix;
    }

    [[nodiscard]] std::string text_of(const Change& change) const {
        const auto& [name, value] = change.front();
        if (name == "filter") return "use  --filter " + typable(value);
        if (name == "adapter") return "upgrade NUnit3TestAdapter to " + value;
        if (name == "framework") return "upgrade NUnit to " + value;
        if (name == "platform") return "set  EnableNUnitRunner=false  in the project, to run under VSTest";
        std::vector<std::string> settings;
        for (const Field& field : change) settings.push_back(fmt::format("{}={}", field.name, field.value));
        if (request_->selected)
            return fmt::format("set  {}  in the .runsettings file", fmt::join(settings, " and "));
        return fmt::format("add  -- {}", fmt::join(settings, " "));
    }

    const Derivation* derivation_;
    const Request* request_;
    const Tree* tree_;
    Intent intent_;
};

}  // namespace

void offer_fixes(const Derivation& derivation, std::vector<Finding>& findings) {
    const auto finding = std::ranges::find_if(findings, [](const Finding& f) {
        return f.severity > Severity::note && f.follows.empty() &&
               std::ranges::find(beyond_fixing, f.code) == beyond_fixing.end();
    });
    if (finding == findings.end() || derivation.request.numbers == Numbers::are_numbers) return;
    // A crash or a cancellation is not in the model.
    if (finding->code == rule::run_complete && !derivation.prediction.stop) return;
    auto intent =
        intent_of(derivation.request, derivation.tree(), finding->code == rule::selected_not_dropped);
    if (!intent) return;
    if (derivation.known.whole && intent->is_met_by(derivation.tree(), derivation.prediction)) return;
    // With nothing in sight that should run, only a run that does too much can be mended.
    const bool aimless = size_of(intent->must_run) == 0 &&
                         (finding->severity != Severity::error || derivation.prediction.stop);
    if (!aimless && (derivation.known.whole || finding->severity == Severity::error))
        finding->fixes = FixSearch(derivation, std::move(*intent)).find();
    if (finding->fixes.empty() && !derivation.known.whole) {
        finding->no_fix =
            "the dump shows too few of the tests to prove one. Add the D_*.dump file, or name the project";
    }
}

}  // namespace testtape::nunit
