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
std::string identity_of(const Dump& dump) {
    const Record& call = *dump.call;
    std::string moment = fmt::format("{}:{}:{}", call.source.name, call.last_line,
                                     text_or_empty(dump.record->facts.find(group::package, "RandomSeed")));
    if (call.first_clock) {
        moment = std::to_string(call.first_clock->count());
    } else if (const Stated* started = dump.record->facts.find(group::run_start, "start-time")) {
        moment = fmt::format("{} {}", started->text,
                             text_or_empty(dump.record->facts.find(group::run_start, "command-line")));
    }
    return fmt::format("{}\n{}\n{}\n{}", moment, dump.position(), dump.path(),
                       text_or_empty(dump.record->filter(stage::initial)));
}

auto extent_of(const Dump& dump) {
    return std::tuple(dump.record->results.size(), dump.record->steps.size(), dump.damage().empty());
}

/// 6.2.0 wipes the dump of selected tests at the end of the run. A copy that was taken before is all there
/// is.
bool was_wiped_to(const Dump& copy, const Dump& wiped) {
    const Stated* entry = copy.call->facts.find(group::call, "RunningBy");
    return entry != nullptr && entry->text == "TestCases" && copy.shape(shape::escaped) != nullptr &&
           !span_of(*copy.call, step::run_tests).end && file_name(copy.path()) == file_name(wiped.path()) &&
           platform::closeness(copy.call->source, wiped.call->source).value_or(0) > 0;
}

std::vector<RunFiles> without_copies(const std::deque<Dump>& dumps) {
    std::vector<RunFiles> kept;
    std::map<std::string, std::size_t> places;
    for (const Dump& each : dumps) {
        const Dump* dump = &each;
        const auto [place, is_new] = places.try_emplace(identity_of(*dump), kept.size());
        RunFiles& run = is_new ? kept.emplace_back(RunFiles{.dump = dump}) : kept[place->second];
        if (is_new) continue;
        if (extent_of(*dump) > extent_of(*run.dump)) std::swap(dump, run.dump);
        run.copies.push_back(dump);
    }
    for (RunFiles& wiped : kept) {
        if (wiped.dump->shape(shape::wiped) == nullptr) continue;
        const auto is_its_copy = [&](const RunFiles& d) {
            return d.dump != nullptr && was_wiped_to(*d.dump, *wiped.dump);
        };
        if (std::ranges::count_if(kept, is_its_copy) == 1)
            std::ranges::find_if(kept, is_its_copy)->copies.push_back(std::exchange(wiped.dump, nullptr));
    }
    std::erase_if(kept, [](const RunFiles& run_files) { return run_files.dump == nullptr; });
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
    explicit Whereabouts(const std::vector<const Dump*>& dumps) {
        for (const Dump* dump : dumps) {
            if (dump->is_listing()) continue;
            const Source& file = dump->call->source;
            batches_with_dumps_.insert(file.batch);
            folders_with_dumps_.emplace(file.batch, file.found_in);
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

const Dump* listing_for(const Dump& run, const Whereabouts& places, const std::vector<const Dump*>& listings,
                        std::vector<std::string>& notices) {
    const Source& dump = run.call->source;
    const auto rank = [&](const Dump& listing) -> std::optional<std::tuple<bool, bool, bool, std::size_t>> {
        const auto near = places.nearness(listing.call->source, dump);
        if (!near || (near->by_chance && !near->beside)) return std::nullopt;
        return std::tuple(near->together, near->beside, listing.path() == run.path(), near->shared);
    };
    return best_of(listings, rank, [&](const Dump& one, const Dump& other) {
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

std::vector<const Settings*> distinct_settings(const Dumps& files, std::vector<std::string>& notices) {
    std::vector<const Settings*> distinct;
    std::set<std::pair<std::uint32_t, std::string_view>> names;
    for (const Settings& file : files.settings) {
        const Settings* settings = &file;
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

std::vector<RunFiles> pair_up(const Dumps& files, std::vector<std::string>& notices) {
    std::vector<RunFiles> all_files = without_copies(files.all);
    std::vector<const Dump*> dumps;
    std::ranges::transform(all_files, std::back_inserter(dumps), &RunFiles::dump);
    const auto settings = distinct_settings(files, notices);
    std::map<std::string_view, std::vector<const Dump*>> listings;
    for (const Dump* dump : dumps) {
        if (dump->is_listing()) listings[file_name(dump->path())].push_back(dump);
    }

    const Whereabouts places(dumps);
    std::set<const Dump*> paired;
    for (RunFiles& run_files : all_files) {
        const Dump& dump = *run_files.dump;
        run_files.settings = settings_for(dump.call->source, places, settings, notices);
        if (dump.is_listing() || dump.path().empty()) continue;
        const auto& namesakes = listings[file_name(dump.path())];
        run_files.listing = listing_for(dump, places, namesakes, notices);
        // A copy that was put aside has the listing that lies beside the dump itself.
        for (const Dump* copy : run_files.copies) {
            if (run_files.listing == nullptr)
                run_files.listing = listing_for(*copy, places, namesakes, notices);
        }
        paired.insert(run_files.listing);
        std::ranges::copy_if(namesakes, std::back_inserter(run_files.other_listings), [&](const Dump* other) {
            return other != run_files.listing && other->path() == dump.path() &&
                   platform::closeness(other->call->source, dump.call->source);
        });
    }
    std::erase_if(all_files, [&](const RunFiles& run_files) { return paired.contains(run_files.dump); });
    return all_files;
}

const Settings* settings_beside(const Source& file, const Dumps& files) {
    std::vector<std::string> untold;
    return settings_for(file, Whereabouts({}), distinct_settings(files, untold), untold);
}

}  // namespace testtape::nunit
