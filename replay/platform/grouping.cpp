#include "replay/platform/grouping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/support/text.hpp"

namespace testtape::platform {
namespace {

using Group = std::vector<const Marks*>;

/// The grounds for joining two groups, the weakest first.
enum class Tie : std::uint8_t { none, in_conflict, near, beside, proved };

std::string_view folder_of(const Source& source) {
    const std::string_view name = std::string_view(source.name).substr(source.name.starts_with("./") ? 2 : 0);
    return name.substr(0, name.size() - file_name(name).size());
}

/// Two copies of a file, or two parts of a log that was rotated.
bool repeats(const Marks& a, const Marks& b) {
    if (a.record == nullptr || b.record == nullptr || a.record->session_id == b.record->session_id)
        return false;
    if (a.source->name == b.source->name && a.record->begin == b.record->begin &&
        a.record->end == b.record->end)
        return true;
    if (a.period && b.period && a.period->from == b.period->from && a.period->to == b.period->to) return true;
    return !a.runner_pid.empty() && a.runner_pid == b.runner_pid &&
           ((a.open_end && b.open_start) || (a.open_start && b.open_end));
}

bool exclude_each_other(const Group& one, const Group& other) {
    return std::ranges::any_of(one, [&](const Marks* a) {
        return std::ranges::any_of(other, [&](const Marks* b) {
            return (a->role == b->role && !repeats(*a, *b)) || likeness(*a, *b) == Likeness::apart;
        });
    });
}

Tie tie_between(const Marks& a, const Marks& b) {
    if (a.role == b.role || likeness(a, b) == Likeness::same) return Tie::proved;
    if (closeness(*a.source, *b.source))
        return folder_of(*a.source) == folder_of(*b.source) ? Tie::beside : Tie::near;
    return a.source->batch == b.source->batch && counts_agree(a, b) ? Tie::near : Tie::none;
}

Tie tie_between(const Group& one, const Group& other) {
    if (one.empty() || other.empty() || &one == &other || exclude_each_other(one, other)) return Tie::none;
    Tie best = Tie::none;
    Tie allowed = Tie::beside;
    for (const Marks* a : one) {
        for (const Marks* b : other) {
            best = std::max(best, tie_between(*a, *b));
            // An adapter leaves its last record behind when a run writes none, so one that differs is
            // another's.
            if (!conflicts(*a, *b).empty())
                allowed = std::min(
                    allowed, a->record != nullptr && b->record != nullptr ? Tie::in_conflict : Tie::none);
        }
    }
    return best == Tie::proved ? best : std::min(best, allowed);
}

/// Finds the groups that one could be joined to, without a look at each. Two sources of one role are of one
/// run only if one repeats the other, so a thousand result files of one assembly are no candidates for each
/// other.
class Candidates {
public:
    explicit Candidates(std::span<Group* const> groups) {
        for (Group* group : groups) {
            for (const Marks* marks : *group) {
                by_role_[marks->role].push_back(group);
                for (const std::string& key : repeat_keys(*marks)) by_key_[key].push_back(group);
            }
        }
    }

    /// In the order of the groups.
    [[nodiscard]] std::vector<Group*> of(const Group& seeker) const {
        std::vector<Group*> found;
        if (seeker.empty()) return found;
        for (const auto& [role, groups] : by_role_) {
            if (role != seeker.front()->role) found.insert(found.end(), groups.begin(), groups.end());
        }
        for (const std::string& key : repeat_keys(*seeker.front())) {
            if (const auto same = by_key_.find(key); same != by_key_.end())
                found.insert(found.end(), same->second.begin(), same->second.end());
        }
        std::ranges::sort(found);
        found.erase(std::ranges::unique(found).begin(), found.end());
        return found;
    }

private:
    /// Two that repeat each other share one of these.
    static std::vector<std::string> repeat_keys(const Marks& marks) {
        if (marks.record == nullptr) return {};
        std::vector<std::string> keys = {
            fmt::format("{} at {}", marks.source->name, marks.record->begin.value_or(0))};
        if (marks.period)
            keys.push_back(fmt::format("{} to {}", marks.period->from.count(), marks.period->to.count()));
        if (!marks.runner_pid.empty()) keys.emplace_back(marks.runner_pid);
        return keys;
    }

    std::map<std::string_view, std::vector<Group*>> by_role_;
    TextMap<std::vector<Group*>> by_key_;
};

class Grouping {
public:
    explicit Grouping(std::vector<std::string>& notices) : notices_(&notices) {}

    /// Joins groups among `groups`, of which one must be in `seekers`.
    void join(std::span<Group* const> seekers, std::span<Group* const> groups) {
        const Candidates candidates(groups);
        for (const Tie tie : {Tie::proved, Tie::beside, Tie::near, Tie::in_conflict}) {
            for (Group* seeker : seekers) join(*seeker, candidates, tie);
        }
    }

private:
    static std::vector<Group*> partners(const Group& seeker, const Candidates& groups, Tie tie) {
        std::vector<Group*> found;
        std::ranges::copy_if(groups.of(seeker), std::back_inserter(found),
                             [&](const Group* group) { return tie_between(seeker, *group) >= tie; });
        return found;
    }

    /// Another partner of the same group that cannot be of the same run; null if there is none.
    static const Group* rival_of(const Group& group, const std::vector<Group*>& partners) {
        const auto rival = std::ranges::find_if(partners, [&](const Group* other) {
            return other != &group && exclude_each_other(group, *other);
        });
        return rival != partners.end() ? *rival : nullptr;
    }

    void join(Group& seeker, const Candidates& groups, Tie tie) {
        const auto found = partners(seeker, groups, tie);
        const bool of_whole_session = std::ranges::all_of(
            seeker, [](const Marks* marks) { return marks->assembly.empty() && marks->record != nullptr; });
        if (of_whole_session && found.size() > 1 && (tie == Tie::proved || in_one_session(found))) {
            for (Group* partner : found) partner->insert(partner->end(), seeker.begin(), seeker.end());
            return seeker.clear();
        }
        for (Group* partner : found) {
            if (tie_between(seeker, *partner) < tie) continue;
            const Group* rival = rival_of(*partner, found);
            if (rival != nullptr) tell_doubt(seeker, *partner, *rival);
            if (rival != nullptr || rival_of(seeker, partners(*partner, groups, tie)) != nullptr) continue;
            seeker.insert(seeker.end(), partner->begin(), partner->end());
            partner->clear();
        }
    }

    static bool in_one_session(const std::vector<Group*>& groups) {
        return std::ranges::any_of(*groups.front(), [&](const Marks* first) {
            const auto is_sibling = [&](const Marks* marks) {
                return marks->record != nullptr && marks->record->session_id == first->record->session_id;
            };
            return first->record != nullptr && std::ranges::all_of(groups, [&](const Group* g) {
                       return std::ranges::any_of(*g, is_sibling);
                   });
        });
    }

    void tell_doubt(const Group& seeker, const Group& one, const Group& other) {
        const std::string& file = seeker.front()->source->name;
        if (!doubted_.insert(file).second) return;
        const std::string& first = one.front()->source->name;
        const std::string& second = other.front()->source->name;
        notices_->push_back(fmt::format(
            "{}: it could be about {}, so it is joined to neither. Name only the files of one run", file,
            first == second ? "two runs in " + first
                            : fmt::format("the run in {} or that in {}", first, second)));
    }

    std::vector<std::string>* notices_;
    std::set<std::string_view> doubted_;
};

}  // namespace

std::optional<std::size_t> closeness(const Source& a, const Source& b) {
    if (a.batch != b.batch)
        return a.batch == 0 || b.batch == 0 ? std::optional<std::size_t>(0) : std::nullopt;
    const std::string_view one = folder_of(a);
    const std::string_view other = folder_of(b);
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
    const bool nested = shared == one.size() || shared == other.size();
    // Files from two folders that the user named, or from two branches of one, are seldom of one run.
    return nested || a.found_in.empty() || b.found_in.empty() ? std::optional(shared + 1) : std::nullopt;
}

std::vector<Group> group_by_run(std::span<const Marks> all, std::vector<std::string>& notices) {
    std::vector<Group> groups;
    groups.reserve(all.size());
    std::vector<Group*> every;
    std::map<std::string, std::vector<Group*>> by_assembly;
    for (const Marks& marks : all) {
        every.push_back(&groups.emplace_back(Group{&marks}));
        by_assembly[assembly_key(marks.assembly)].push_back(every.back());
    }
    Grouping grouping(notices);
    for (const auto& [assembly, its_groups] : by_assembly) {
        if (!assembly.empty()) grouping.join(its_groups, its_groups);
    }
    grouping.join(by_assembly[""], every);
    std::erase_if(groups, [](const Group& group) { return group.empty(); });
    return groups;
}

}  // namespace testtape::platform
