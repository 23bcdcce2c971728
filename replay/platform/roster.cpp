#include "replay/platform/roster.hpp"

#include <algorithm>

#include "engine/support/namesakes.hpp"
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

/// The keys of a mention or of a test.
struct Names {
    NameKey id = no_key;  ///< The platform's.
    NameKey title = no_key;
    NameKey full_name = no_key;
    NameKey display_name = no_key;

    [[nodiscard]] NameKey key(Key by) const {
        switch (by) {
            case Key::id_and_title: return id == no_key ? no_key : (id * 31) + title;
            case Key::title: return title;
            case Key::id: return id;
            case Key::full_name: return full_name;
            case Key::display_name: break;
        }
        return display_name;
    }
};

NameKey key_if_any(std::string_view text) { return text.empty() ? no_key : key_of(text); }

Names names_of(const Witness& witness, const Sighting& seen) {
    const bool platform_ids = !witness.is_result_file() || witness.is(kind::trx);
    return {platform_ids ? key_if_any(seen.id) : no_key, key_if_any(seen.title()), key_if_any(seen.full_name),
            key_if_any(seen.name)};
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
        names_.reserve(given.size());
        for (TestCase& test : given) {
            const std::string_view name = test.name;
            names_.push_back(
                {no_key, key_if_any(name), key_if_any(name), key_if_any(name.substr(last_part(name)))});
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
        if (may_add && names_.empty()) roster_.entries.reserve(mentions.size());
        for (std::size_t i = 0; i < mentions.size(); ++i) {
            if (!places[i] && !may_add) continue;
            if (!places[i]) {
                names_.push_back(names[i]);
                roster_.entries.push_back({.test = {.id = mentions[i].id, .name = mentions[i].title()}});
            }
            const std::size_t place = places[i].value_or(names_.size() - 1);
            if (names_[place].id == no_key) names_[place].id = names[i].id;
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
    using Matches = std::vector<std::optional<std::size_t>>;

    static bool alike(const Sighting& /*a*/, const Sighting& /*b*/) { return true; }
    static bool alike(const Reported& a, const Reported& b) { return a.outcome == b.outcome; }

    Matches match(const std::vector<Names>& mentions, const auto& interchangeable) {
        Matches places(mentions.size());
        std::vector<bool> taken(names_.size());
        for (const Key by : {Key::id_and_title, Key::title, Key::id, Key::full_name, Key::display_name}) {
            for_namesakes(by, mentions, places, taken, [&](Places heard, Places known) {
                if (heard.empty()) return;
                // A test with a result has started, whichever of its namesakes did too.
                if (known.size() > 1)
                    std::ranges::stable_partition(
                        known, [&](std::size_t e) { return roster_.entries[e].finished(); });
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
            });
        }
        return places;
    }

    /// How many of the tests that share a part of their name can be given a mention that has only this part.
    [[nodiscard]] std::size_t sure_among(Places known, std::size_t heard, bool any_order) const {
        if (any_order && heard >= known.size()) return known.size();
        return static_cast<std::size_t>(
            std::ranges::count_if(known, [&](std::size_t e) { return roster_.entries[e].finished(); }));
    }

    /// Of the mentions and the tests that are still free.
    void for_namesakes(Key by, const std::vector<Names>& mentions, const Matches& places,
                       const std::vector<bool>& taken,
                       const std::function<void(Places, Places)>& visit) const {
        std::vector<NameKey> heard(mentions.size());
        for (std::size_t i = 0; i < mentions.size(); ++i) {
            // A display name decides only where there is no better one, and a full name only if it is all.
            const Names& names = mentions[i];
            if (!places[i] && (by != Key::display_name || names.full_name == no_key))
                heard[i] = names.key(by);
        }
        const auto is_none = [](NameKey key) { return key == no_key; };
        if (std::ranges::all_of(heard, is_none)) return;
        std::vector<NameKey> known(taken.size());
        for (std::size_t i = 0; i < taken.size(); ++i) known[i] = taken[i] ? no_key : names_[i].key(by);
        if (!std::ranges::all_of(known, is_none)) for_each_key(heard, known, visit);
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
