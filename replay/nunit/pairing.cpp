#include "replay/nunit/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "engine/support/text.hpp"
#include "replay/platform/grouping.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

std::string_view text_or_empty(const Stated* stated) {
    return stated != nullptr ? stated->text : std::string_view();
}

/// Equal for two copies of one run: by its first time of day, or else by its host's command line, which has a
/// port and a process id. Without either, only the same file is the same run.
std::string identity_of(const Trace& trace) {
    const Call& call = *trace.call;
    std::string moment = fmt::format("{}:{}:{}", call.source.name, call.last_line,
                                     text_or_empty(trace.facts.find(group::package, "RandomSeed")));
    if (call.first_clock) {
        moment = std::to_string(call.first_clock->count());
    } else if (const Stated* started = trace.facts.find(group::run_start, "start-time")) {
        moment = fmt::format("{} {}", started->text,
                             text_or_empty(trace.facts.find(group::run_start, "command-line")));
    }
    return fmt::format("{}\n{}\n{}\n{}", moment, trace.position, trace.path(),
                       text_or_empty(trace.filter(stage::initial)));
}

auto extent_of(const Trace& trace) {
    return std::tuple(trace.finished.size(), trace.steps.size(), trace.call->damage.empty());
}

/// 6.2.0 wipes the dump of selected tests at the end of the run. A copy that was taken before is all there
/// is.
bool was_wiped_to(const Trace& copy, const Trace& wiped) {
    const Stated* entry = copy.call->facts.find(group::call, "RunningBy");
    return entry != nullptr && entry->text == "TestCases" && copy.call->shape(shape::escaped) != nullptr &&
           !copy.call->step(step::run_tests).end && file_name(copy.path()) == file_name(wiped.path()) &&
           platform::closeness(copy.call->source, wiped.call->source).value_or(0) > 0;
}

std::vector<Dossier> without_copies(const std::vector<const Trace*>& traces) {
    std::vector<Dossier> kept;
    std::map<std::string, std::size_t> places;
    for (const Trace* trace : traces) {
        const auto [place, is_new] = places.try_emplace(identity_of(*trace), kept.size());
        Dossier& run = is_new ? kept.emplace_back(Dossier{.trace = trace}) : kept[place->second];
        if (is_new) continue;
        if (extent_of(*trace) > extent_of(*run.trace)) std::swap(trace, run.trace);
        run.copies.push_back(trace);
    }
    for (Dossier& wiped : kept) {
        if (wiped.trace->call->shape(shape::wiped) == nullptr) continue;
        const auto is_its_copy = [&](const Dossier& d) {
            return d.trace != nullptr && was_wiped_to(*d.trace, *wiped.trace);
        };
        if (std::ranges::count_if(kept, is_its_copy) == 1)
            std::ranges::find_if(kept, is_its_copy)->copies.push_back(std::exchange(wiped.trace, nullptr));
    }
    std::erase_if(kept, [](const Dossier& dossier) { return dossier.trace == nullptr; });
    return kept;
}

/// How a listing or a settings file lies to a dump.
struct Nearness {
    bool together = false;   ///< They were given together, and not one in a tape and one beside it.
    bool above = false;      ///< Its folder is the dump's, or holds it.
    bool beside = false;     ///< Its folder is the dump's.
    std::size_t shared = 0;  ///< The length of the folders that they have in common.
    bool by_chance = false;  ///< Both came from one folder or archive, so the user did not pair them.
};

class Whereabouts {
public:
    explicit Whereabouts(const std::vector<const Trace*>& traces) {
        for (const Trace* trace : traces) {
            if (trace->is_listing()) continue;
            const Source& dump = trace->call->source;
            batches_with_dumps_.insert(dump.batch);
            folders_with_dumps_.emplace(dump.batch, dump.found_in);
        }
    }

    /// Nothing if the file came in a tape, a folder or an archive that has dumps of its own, and this is not
    /// one.
    [[nodiscard]] std::optional<Nearness> nearness(const Source& file, const Source& dump) const {
        Nearness near{.together = file.batch == dump.batch};
        near.by_chance = near.together && !file.found_in.empty() && file.found_in == dump.found_in;
        if (!near.together && file.batch != 0 && batches_with_dumps_.contains(file.batch))
            return std::nullopt;
        if (!near.by_chance && !file.found_in.empty() &&
            folders_with_dumps_.contains({file.batch, file.found_in}))
            return std::nullopt;
        const std::string_view a = folder_of(file);
        const std::string_view b = folder_of(dump);
        near.above = b.starts_with(a);
        near.beside = a == b;
        near.shared = a.substr(0, static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin()))
                          .find_last_of("/\\") +
                      1;
        return near;
    }

private:
    static std::string_view folder_of(const Source& source) {
        const std::string_view name =
            std::string_view(source.name).substr(source.name.starts_with("./") ? 2 : 0);
        return name.substr(0, name.size() - file_name(name).size());
    }

    std::set<std::uint32_t> batches_with_dumps_;
    std::set<std::pair<std::uint32_t, std::string_view>> folders_with_dumps_;
};

/// The candidate with the highest rank, where a rank is an optional; null if there is none, or a tie.
template <class T, class Rank>
const T* best_of(const std::vector<const T*>& candidates, const Rank& rank, const auto& on_tie) {
    const T* best = nullptr;
    const T* rival = nullptr;
    std::invoke_result_t<Rank, const T&> best_rank;
    for (const T* candidate : candidates) {
        const auto its_rank = rank(*candidate);
        if (!its_rank || its_rank < best_rank) continue;
        rival = its_rank == best_rank ? candidate : nullptr;
        if (rival == nullptr) best = candidate;
        best_rank = its_rank;
    }
    if (rival == nullptr) return best;
    on_tie(*best, *rival);
    return nullptr;
}

std::string tie_notice(const Source& dump, const Source& one, const Source& other) {
    return fmt::format(
        "{}: both {} and {} could belong to this run, so neither is used. Name the dump and the right one",
        dump.name, one.name, other.name);
}

const Trace* listing_for(const Trace& run, const Whereabouts& places,
                         const std::vector<const Trace*>& listings, std::vector<std::string>& notices) {
    const Source& dump = run.call->source;
    const auto rank = [&](const Trace& listing) -> std::optional<std::tuple<bool, bool, bool, std::size_t>> {
        const auto near = places.nearness(listing.call->source, dump);
        if (!near || (near->by_chance && !near->beside)) return std::nullopt;
        return std::tuple(near->together, near->beside, listing.path() == run.path(), near->shared);
    };
    return best_of(listings, rank, [&](const Trace& one, const Trace& other) {
        notices.push_back(tie_notice(dump, one.call->source, other.call->source));
    });
}

const Settings* settings_for(const Source& dump, const Whereabouts& places,
                             const std::vector<const Settings*>& all, std::vector<std::string>& notices) {
    const auto rank =
        [&](const Settings& settings) -> std::optional<std::tuple<bool, bool, bool, std::size_t, bool>> {
        const auto near = places.nearness(settings.source, dump);
        if (!near || (near->by_chance && !near->above)) return std::nullopt;
        return std::tuple(near->together, settings.source.found_in.empty(), near->beside, near->shared,
                          near->above);
    };
    return best_of(all, rank, [&](const Settings& one, const Settings& other) {
        notices.push_back(tie_notice(dump, one.source, other.source));
    });
}

std::vector<const Settings*> distinct_settings(const TraceFold& fold, std::vector<std::string>& notices) {
    std::vector<const Settings*> distinct;
    std::set<std::pair<std::uint32_t, std::string_view>> names;
    for (const Settings* settings : fold.settings()) {
        if (!names.emplace(settings->source.batch, settings->source.name).second) continue;
        distinct.push_back(settings);
        for (const auto& [path, line] : settings->miscased) {
            notices.push_back(
                fmt::format("{}:{}: this setting has no effect, because letter case counts: it is {}",
                            settings->source.name, line, path));
        }
    }
    return distinct;
}

}  // namespace

std::vector<Dossier> pair_up(const TraceFold& fold, std::vector<std::string>& notices) {
    std::vector<Dossier> dossiers = without_copies(fold.traces());
    std::vector<const Trace*> traces;
    std::ranges::transform(dossiers, std::back_inserter(traces), &Dossier::trace);
    const auto settings = distinct_settings(fold, notices);
    std::map<std::string_view, std::vector<const Trace*>> listings;
    for (const Trace* trace : traces) {
        if (trace->is_listing()) listings[file_name(trace->path())].push_back(trace);
    }

    const Whereabouts places(traces);
    std::set<const Trace*> paired;
    for (Dossier& dossier : dossiers) {
        const Trace& trace = *dossier.trace;
        dossier.settings = settings_for(trace.call->source, places, settings, notices);
        if (trace.is_listing() || trace.path().empty()) continue;
        const auto& namesakes = listings[file_name(trace.path())];
        dossier.listing = listing_for(trace, places, namesakes, notices);
        // A copy that was put aside has the listing that lies beside the dump itself.
        for (const Trace* copy : dossier.copies) {
            if (dossier.listing == nullptr) dossier.listing = listing_for(*copy, places, namesakes, notices);
        }
        paired.insert(dossier.listing);
        std::ranges::copy_if(namesakes, std::back_inserter(dossier.other_listings), [&](const Trace* other) {
            return other != dossier.listing && other->path() == trace.path() &&
                   platform::closeness(other->call->source, trace.call->source);
        });
    }
    std::erase_if(dossiers, [&](const Dossier& dossier) { return paired.contains(dossier.trace); });
    return dossiers;
}

const Settings* settings_beside(const Source& file, const TraceFold& fold) {
    std::vector<std::string> untold;
    return settings_for(file, Whereabouts({}), distinct_settings(fold, untold), untold);
}

}  // namespace testtape::nunit
