#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "live/impact/map.hpp"

// Which tests the differences between two builds can reach.

namespace testtape::impact {
namespace {

/// A unit that differs between two builds.
struct Change {
    std::string_view name;
    std::string_view how;
    std::uint16_t traits = 0;

    [[nodiscard]] std::string clause() const { return fmt::format("{} {}", name, how); }
};

/// Of the tests that share a reach.
struct Effect {
    std::string reason;
    std::vector<std::string> changes;
};

class Differences {
public:
    Differences(const Map& earlier, const Units& now)
        : before_(&earlier.units), present_(before_->size()), causes_(before_->size()) {
        std::vector<std::optional<std::size_t>> causes(now.size());
        std::vector<bool> is_old(now.size());
        for (UnitId id = 0; id < before_->size(); ++id) {
            const Unit& old = (*before_)[id];
            const auto same = present_[id] = now.find(old.name);
            if (same) is_old[*same] = true;
            if (!same) causes_[id] = note({old.name, "is gone", old.traits});
            if (same && now[*same].hash != old.hash)
                causes[*same] = note(
                    {old.name, "has changed", static_cast<std::uint16_t>(old.traits | now[*same].traits)});
        }
        for (UnitId id = 0; id < now.size(); ++id) {
            if (!is_old[id] && (now[id].traits & read_file) == 0)
                causes[id] = note({now[id].name, "is new", now[id].traits});
        }
        pass_on(now, causes);
        for (UnitId id = 0; id < before_->size(); ++id) {
            if (present_[id]) causes_[id] = causes[*present_[id]];
        }
        for (UnitId id = 0; id < now.size() && wide_ == nullptr; ++id) {
            if (causes[id] && (now[id].traits & wide) != 0) wide_ = &all_[*causes[id]];
        }
        if (wide_ == nullptr) wide_ = first_with(wide);
        shape_ = first_with(shape);
        for_all_ = effect_on(earlier.shared, "code that runs once for all tests");
    }

    /// After such a change, what was traced before says nothing.
    [[nodiscard]] bool is_wide() const { return wide_ != nullptr; }

    [[nodiscard]] Effect effect_on(const Reach& reach) const {
        Effect effect = effect_on(reach, "it");
        if (effect.reason.empty()) effect.reason = for_all_.reason;
        if (wide_ != nullptr) {
            if (effect.reason.empty()) effect.reason = wide_->clause() + ", and any test may depend on that";
            effect.changes.emplace_back(wide_->name);
        }
        effect.changes.insert(effect.changes.end(), for_all_.changes.begin(), for_all_.changes.end());
        return effect;
    }

    /// In the numbers of the present build.
    [[nodiscard]] Reach renumbered(const Reach& reach) const {
        Reach now;
        now.reserve(reach.size());
        for (const UnitId unit : reach) {
            if (present_[unit]) now.push_back(*present_[unit]);
        }
        if (!std::ranges::is_sorted(now)) tidy(now);
        return now;
    }

private:
    std::size_t note(const Change& change) {
        all_.push_back(change);
        return all_.size() - 1;
    }

    /// A unit has the cause of one that it needs.
    static void pass_on(const Units& now, std::vector<std::optional<std::size_t>>& causes) {
        std::vector<std::vector<UnitId>> needed_by(now.size());
        std::vector<UnitId> open;
        for (UnitId id = 0; id < now.size(); ++id) {
            if (causes[id]) open.push_back(id);
            for (const std::string& name : now[id].needs) {
                if (const auto need = now.find(name)) needed_by[*need].push_back(id);
            }
        }
        for (std::size_t next = 0; next < open.size(); ++next) {
            for (const UnitId dependent : needed_by[open[next]]) {
                if (causes[dependent]) continue;
                causes[dependent] = causes[open[next]];
                open.push_back(dependent);
            }
        }
    }

    [[nodiscard]] const Change* first_with(Trait trait) const {
        const auto found =
            std::ranges::find_if(all_, [&](const Change& each) { return (each.traits & trait) != 0; });
        return found != all_.end() ? &*found : nullptr;
    }

    [[nodiscard]] Effect effect_on(const Reach& reach, std::string_view subject) const {
        std::vector<std::size_t> reached;
        std::uint16_t traits = 0;
        for (const UnitId unit : reach) {
            traits |= (*before_)[unit].traits;
            if (causes_[unit]) reached.push_back(*causes_[unit]);
        }
        // A method tells more than a declaration does.
        std::ranges::sort(reached, {},
                          [&](std::size_t cause) { return std::pair(all_[cause].traits & shape, cause); });
        reached.erase(std::ranges::unique(reached).begin(), reached.end());
        Effect effect;
        for (const std::size_t cause : reached) effect.changes.emplace_back(all_[cause].name);
        if (!reached.empty()) {
            const Change& first = all_[reached.front()];
            effect.reason = fmt::format("{} reaches {}, which {}", subject, first.name, first.how);
        } else if ((traits & reflective) != 0 && shape_ != nullptr) {
            effect = {fmt::format("{} may use reflection, and {}", subject, shape_->clause()),
                      {std::string(shape_->name)}};
        } else if ((traits & (opaque | inspects)) != 0 && !all_.empty()) {
            effect.reason = fmt::format("{} {}, and {}", subject,
                                        (traits & opaque) != 0 ? "starts a process" : "reads compiled code",
                                        all_.front().clause());
        }
        return effect;
    }

    const Units* before_;
    std::vector<std::optional<UnitId>> present_;      ///< By the earlier number,
    std::vector<std::optional<std::size_t>> causes_;  ///< as is this, which has places in all_.
    std::vector<Change> all_;
    const Change* wide_ = nullptr;
    const Change* shape_ = nullptr;
    Effect for_all_;
};

void suffer(const Effect& effect, Entry& entry) {
    if (entry.owed.empty()) entry.owed = effect.reason;
    for (const std::string& change : effect.changes) {
        if (entry.changes.size() == Entry::most_changes) break;
        if (std::ranges::count(entry.changes, change) == 0) entry.changes.push_back(change);
    }
}

}  // namespace

void Map::carry_over(const Map& earlier) {
    const Differences differences(earlier, units);
    std::map<std::size_t, std::pair<std::size_t, Effect>> carried;  // By the earlier reach.
    for (auto [key, entry] : earlier.entries) {
        const auto own = entries.find(key);
        if (own != entries.end() && own->second.time > entry.time) continue;
        const auto [same, is_new] = carried.try_emplace(entry.reach);
        if (const Reach& reach = earlier.reaches[entry.reach]; is_new) {
            same->second = {reaches.size(), differences.effect_on(reach)};
            reaches.push_back(differences.is_wide() ? Reach() : differences.renumbered(reach));
        }
        entry.reach = same->second.first;
        suffer(same->second.second, entry);
        if (own == entries.end() || own->second.time < entry.time) entries[key] = std::move(entry);
    }
    if (carried.empty() || differences.is_wide()) return;
    std::ranges::copy(differences.renumbered(earlier.shared), std::back_inserter(shared));
    tidy(shared);
}

}  // namespace testtape::impact
