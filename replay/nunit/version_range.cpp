#include "replay/nunit/version_range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "schemas/nunit.hpp"
#include "schemas/platform.hpp"

namespace testtape::nunit {
namespace {

constexpr Version any_older{};
constexpr Version any_newer{999};

struct Clue {
    std::string_view shape;
    Version oldest;
    Version newest;
    std::string_view shows;
};

constexpr auto clues = std::to_array<Clue>({
    {shape::wiped, {6, 2, 0}, {6, 2, 0}, "the dump is its closing tag alone, which only 6.2.0 leaves"},
    {shape::escaped, {6, 2, 0}, any_newer, "entries are timed and escaped, as from 6.2"},
    {shape::verbose, {6, 3, 0}, any_newer, "Verbosity 5 logs steps, as from 6.3"},
    {shape::mismatched_tag,
     any_older,
     {4, 0, 0},
     "NUnitDiscoveryInExecution has the wrong end tag, as up to 4.0"},
    {shape::tfs_label, {4, 0, 0}, {5, 2, 0}, "the filter is labelled TFSFilter, as from 4.0 to 5.2"},
    {shape::microsoft_label,
     {6, 0, 0},
     {6, 1, 0},
     "the filter is a Microsoft Test Filter line, as in 6.0 and 6.1"},
    {shape::matched_tag, {4, 1, 0}, any_newer, "NUnitDiscoveryInExecution has its own end tag, as from 4.1"},
    {shape::input_block, {4, 0, 0}, any_newer, "there is an input block, as from 4.0"},
    {shape::raw, any_older, {6, 1, 0}, "filters and events are not escaped, as up to 6.1"},
});

struct Misprint {
    Version release;
    Version prints;
};

constexpr auto misprints = std::to_array<Misprint>({
    {{4, 2, 1}, {4, 2, 0}},
    {{4, 4, 1}, {4, 4, 0}},
    {{4, 4, 2}, {4, 4, 0}},
    {{6, 2, 0}, {1, 0, 0}},
});

/// `6.2` stands for all of 6.2 where the range holds all of it.
std::string edge_text(Version version, bool upper) {
    const auto beyond = [&](const Release& other) {
        const Version& v = other.version;
        return v.major == version.major && v.minor == version.minor && (upper ? v > version : v < version);
    };
    return std::ranges::any_of(releases(), beyond) ? version.text()
                                                   : fmt::format("{}.{}", version.major, version.minor);
}

}  // namespace

std::optional<std::string> VersionRange::text() const {
    if (exact) return oldest.text();
    const bool open_below = oldest == releases().front().version;
    const bool open_above = newest == releases().back().version;
    if (open_below && open_above) return std::nullopt;
    if (open_below) return edge_text(newest, true) + " or older";
    if (open_above) return edge_text(oldest, false) + " or later";
    if (oldest == newest) return oldest.text();
    if (oldest.major == newest.major && oldest.minor == newest.minor)
        return fmt::format("{} to {}", oldest.text(), newest.text());
    return fmt::format("{} to {}", edge_text(oldest, false), edge_text(newest, true));
}

VersionRange infer_version(const Dump& dump) {
    const Record& call = *dump.call;
    VersionRange range;
    if (const Stated* modelled = dump.record->facts.find(group::model, model::adapter)) {
        range.oldest = range.newest = Version::parse(modelled->text).value_or(range.newest);
        range.exact = true;
        return range;
    }
    std::vector<Release> left(releases().begin(), releases().end());
    // An observation that no release fits comes from an adapter that is not in the table, and settles
    // nothing.
    const auto narrow = [&](std::uint32_t line, std::string_view shows, const auto& fits) {
        const auto fitting = static_cast<std::size_t>(std::ranges::count_if(left, fits));
        if (fitting == 0 || fitting == left.size()) return;
        std::erase_if(left, [&](const Release& release) { return !fits(release); });
        range.evidence.push_back(dump.at(line, std::string(shows)));
    };

    for (const Clue& clue : clues) {
        if (const Stated* seen = dump.shape(clue.shape)) {
            narrow(seen->line, clue.shows,
                   [&](const Release& r) { return r.version >= clue.oldest && r.version <= clue.newest; });
        }
    }
    const Stated* entry = call.facts.find(group::call, "RunningBy");
    const Stated* mismatch = dump.shape(shape::mismatched_tag);
    if (entry != nullptr && mismatch != nullptr && dump.shape(shape::input_block) == nullptr) {
        narrow(mismatch->line, "no input block comes before Explore, as up to 3.17",
               [](const Release& r) { return r.version < Version{4}; });
    }
    if (const auto end = span_of(call, step::run_tests).end;
        end && entry != nullptr && entry->text == "TestCases") {
        narrow(end->line,
               "the dump of selected tests survived the end of the run, which 6.2.0 does not allow",
               [](const Release& r) { return r.version > Version{6, 2, 0}; });
    }
    if (const Stated* engine = dump.record->facts.find(group::run_start, "engine-version")) {
        narrow(engine->line, fmt::format("the engine is {}", engine->text),
               [&](const Release& r) { return r.engine == engine->text; });
    }
    range.oldest = left.front().version;
    range.newest = left.back().version;
    return range;
}

void narrow(VersionRange& range, const platform::RunSources& sources) {
    const platform::SourcedFact said = sources.version(platform::version::adapter);
    if (!said) return;
    const Version stated = Version::parse(said.text()).value_or(Version{});
    std::vector<Version> fitting;
    for (const Release& release : releases()) {
        const auto* odd = std::ranges::find(misprints, release.version, &Misprint::release);
        const bool fits = stated == release.version || (odd != misprints.end() && stated == odd->prints);
        if (fits && release.version >= range.oldest && release.version <= range.newest)
            fitting.push_back(release.version);
    }
    if (fitting.empty()) return;
    range.oldest = fitting.front();
    range.newest = fitting.back();
    range.exact = fitting.size() == 1;
    range.evidence.push_back(said.evidence("the adapter gives its version as " + said.text()));
}

}  // namespace testtape::nunit
