#include "replay/platform/roster.hpp"

#include <algorithm>
#include <unordered_map>

#include "engine/support/text.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

/// What can tell that two mentions are of one test, the surest first.
enum class Key : std::uint8_t { id_and_title, title, id, full_name, display_name };

/// Where the last part of a full name starts. Arguments can have dots, and a fixture can have arguments.
std::size_t last_part(std::string_view name) {
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (name[i] == '(' || name[i] == '<') ++depth;
        if ((name[i] == ')' || name[i] == '>') && depth > 0) --depth;
        if (name[i] == '.' && depth == 0) start = i + 1;
    }
    return start;
}

struct Names {
    std::string id;  ///< The platform's.
    std::string title;
    std::string full_name;
    std::string display_name;

    [[nodiscard]] std::string key(Key by) const {
        switch (by) {
            case Key::id_and_title: return id.empty() ? "" : id + title;
            case Key::title: return title;
            case Key::id: return id;
            case Key::full_name: return full_name;
            case Key::display_name: break;
        }
        return display_name;
    }
};

Names names_of(const Witness& witness, const Sighting& seen) {
    const bool platform_ids = !witness.is_result_file() || witness.is(kind::trx);
    return {platform_ids ? seen.id : "", seen.title(), seen.full_name, seen.name};
}

/// A framework also gives a result to a test that it passes over, and to each test below a set-up that
/// failed.
std::optional<bool> body_ran(const Reported& result) {
    if (result.state > RunState::runnable && result.state != RunState::on_request) return false;
    if (result.label == "Explicit" || result.label == "Invalid" || result.outcome == Outcome::not_run)
        return false;
    if (result.message.starts_with("OneTimeSetUp:") || result.is_of_assembly()) return false;
    if (result.outcome == Outcome::passed || result.outcome == Outcome::failed) return true;
    return std::nullopt;
}

class Roll {
public:
    explicit Roll(std::vector<TestCase> given) : has_given_(!given.empty()) {
        roster_.entries.reserve(given.size());
        for (TestCase& test : given) {
            names_.push_back({"", test.name, test.name, test.name.substr(last_part(test.name))});
            const bool passed_on = test.reported == true;
            roster_.entries.push_back({.test = std::move(test), .given = true, .passed_on = passed_on});
        }
    }

    /// Gives each mention to the test that it is of. One that fits none is a new test if `may_add`.
    template <class Mention>
    void hear(const Witness& witness, const std::vector<Mention>& mentions, Seen<Mention> Entry::* slot,
              bool may_add) {
        if (mentions.empty()) return;
        std::vector<Names> names;
        names.reserve(mentions.size());
        for (const Mention& mention : mentions) names.push_back(names_of(witness, mention));
        const auto places =
            match(names, [&](std::size_t a, std::size_t b) { return alike(mentions[a], mentions[b]); });
        for (std::size_t i = 0; i < mentions.size(); ++i) {
            if (!places[i] && !may_add) continue;
            if (!places[i]) {
                names_.push_back(names[i]);
                roster_.entries.push_back({.test = {.id = mentions[i].id, .name = names[i].title}});
            }
            const std::size_t place = places[i].value_or(names_.size() - 1);
            if (names_[place].id.empty()) names_[place].id = names[i].id;
            if (Seen<Mention>& seen = roster_.entries[place].*slot; !seen) seen = {&witness, &mentions[i]};
        }
    }

    Roster take() && {
        roster_.strangers =
            static_cast<std::size_t>(std::ranges::count_if(roster_.entries, [&](const Entry& e) {
                return has_given_ && !e.given && (e.result || e.inner || e.start);
            }));
        return std::move(roster_);
    }

private:
    using Places = std::vector<std::optional<std::size_t>>;

    static bool alike(const Sighting& /*a*/, const Sighting& /*b*/) { return true; }
    static bool alike(const Reported& a, const Reported& b) { return a.outcome == b.outcome; }

    struct Namesakes {
        std::vector<std::size_t> mentions;
        std::vector<std::size_t> entries;
    };

    Places match(const std::vector<Names>& mentions, const auto& interchangeable) {
        Places places(mentions.size());
        std::vector<bool> taken(names_.size());
        for (const Key by : {Key::id_and_title, Key::title, Key::id, Key::full_name, Key::display_name}) {
            for (auto& [key, namesakes] : namesakes_by(by, mentions, places, taken)) {
                auto& [heard, known] = namesakes;
                // A test with a result has started, whichever of its namesakes did too.
                std::ranges::stable_partition(known,
                                              [&](std::size_t e) { return roster_.entries[e].finished(); });
                const bool any_order =
                    std::ranges::all_of(heard, [&](std::size_t m) { return interchangeable(m, heard[0]); });
                const std::size_t sure =
                    by <= Key::id ? known.size() : sure_among(known, heard.size(), any_order);
                for (std::size_t i = 0; i < std::min(sure, heard.size()); ++i) {
                    places[heard[i]] = known[i];
                    taken[known[i]] = true;
                }
                for (std::size_t i = sure; sure < heard.size() && i < known.size(); ++i)
                    roster_.entries[known[i]].in_doubt = true;
            }
        }
        return places;
    }

    /// How many of the tests that share a part of their name can be given a mention that has only this part.
    [[nodiscard]] std::size_t sure_among(const std::vector<std::size_t>& known, std::size_t heard,
                                         bool any_order) const {
        if (any_order && heard >= known.size()) return known.size();
        return static_cast<std::size_t>(
            std::ranges::count_if(known, [&](std::size_t e) { return roster_.entries[e].finished(); }));
    }

    [[nodiscard]] TextMap<Namesakes> namesakes_by(Key by, const std::vector<Names>& mentions,
                                                  const Places& places,
                                                  const std::vector<bool>& taken) const {
        TextMap<Namesakes> all;
        for (std::size_t i = 0; i < mentions.size(); ++i) {
            // A display name decides only where there is no better one, and a full name only if it is all.
            const Names& names = mentions[i];
            if (places[i] || (by == Key::display_name && !names.full_name.empty())) continue;
            if (std::string key = names.key(by); !key.empty()) all[std::move(key)].mentions.push_back(i);
        }
        for (std::size_t i = 0; i < taken.size() && !all.empty(); ++i) {
            if (const auto known = taken[i] ? all.end() : all.find(names_[i].key(by)); known != all.end())
                known->second.entries.push_back(i);
        }
        return all;
    }

    Roster roster_;
    std::vector<Names> names_;  ///< Of each entry.
    bool has_given_;
};

void judge(Entry& entry, const Roster& roster, bool all_requests) {
    TestCase& test = entry.test;
    if (!test.asked && (entry.request || all_requests)) test.asked = static_cast<bool>(entry.request);
    const Reported* result = entry.result ? entry.result.what : entry.inner.what;
    if (result != nullptr && result->label != unsent_label &&
        (!test.outcome || test.outcome == Outcome::not_run)) {
        test.outcome = result->outcome;
        test.duration = result->duration;
        test.message = result->message;
        test.executed =
            body_ran(entry.inner && entry.inner->label != unsent_label ? *entry.inner.what : *result);
    }
    if (entry.result) {
        test.reported = true;
    } else if (roster.all_results && !entry.in_doubt && (roster.strangers == 0 || !entry.given)) {
        test.reported = false;
    }
}

}  // namespace

Roster call_roll(const Account& account, std::vector<TestCase> given) {
    const bool has_given = !given.empty();
    Roll roll(std::move(given));
    const Witness* reporter = account.reporter();
    const bool all_results = reporter != nullptr && reporter->has_all_results();
    if (reporter != nullptr) roll.hear(*reporter, reporter->results, &Entry::result, true);
    for (const Witness* witness : account.witnesses) {
        if (!witness->shows_reported()) {
            roll.hear(*witness, witness->results, &Entry::inner, true);
        } else if (witness != reporter && !all_results) {
            roll.hear(*witness, witness->results, &Entry::result, !witness->is(kind::console));
        }
    }
    bool all_starts = false;
    bool all_requests = false;
    for (const Witness* witness : account.witnesses) {
        roll.hear(*witness, witness->started, &Entry::start, true);
        roll.hear(*witness, witness->requested, &Entry::request, true);
        roll.hear(*witness, witness->found, &Entry::listed,
                  !witness->is(kind::console) || account.witnesses.size() == 1);
        const bool whole = witness->begin && witness->damage.empty();
        all_starts |=
            whole && (witness->is_host_log() || witness->is(kind::mtp_log)) && !witness->started.empty();
        all_requests |= whole && !witness->requested.empty();
    }
    if (account.listing != nullptr)
        roll.hear(*account.listing, account.listing->found, &Entry::listed, !has_given);

    Roster roster = std::move(roll).take();
    roster.all_results = all_results && !account.is_listing();
    roster.all_starts = all_starts;
    for (Entry& entry : roster.entries)
        judge(entry, roster, all_requests && (entry.request || !entry.finished()));
    return roster;
}

std::string_view without_arguments(std::string_view name) {
    const std::size_t bracket = name.find('(', last_part(name));
    return trim(name.substr(0, bracket));
}

}  // namespace testtape::platform
