#include "recorder/console/assemblies.hpp"

#include <deque>
#include <map>
#include <set>
#include <utility>

#include "recorder/console/scan.hpp"

namespace testtape::console {
namespace {

std::string comparable(std::string_view path) {
    if (is_assembly(path)) path.remove_suffix(4);
    const std::string forward = replaced(upper_cased(path), "\\", "/");
    std::string_view rest = forward;
    while (skip_any(rest, {"./", "../", "/"})) {
    }
    return '/' + std::string(rest);
}

/// The platform joins the paths of a message with blanks, which a path can have too.
std::vector<std::string_view> paths_in(std::string_view text) {
    std::vector<std::string_view> paths;
    std::size_t start = 0;
    for (std::size_t end = 0; end <= text.size(); ++end) {
        if (end < text.size() && text[end] != ' ' && text[end] != ',') continue;
        if (!is_assembly(text.substr(start, end - start))) continue;
        paths.push_back(trim(text.substr(start, end - start)));
        start = end + 1;
    }
    return paths;
}

struct Progress {
    std::string comparable;
    std::optional<std::size_t> named_at;    ///< The entry of its runner's start,
    std::optional<std::size_t> entered_at;  ///< and of its adapter's.
    std::optional<Tally> tally;
    bool has_project = false;
    bool listed = false;
    bool done = false;  ///< Its adapter has said so, though results may still come.
    std::optional<std::int64_t> announced;
    std::int64_t results = 0;
};

class Attributor {
public:
    explicit Attributor(Invocation& invocation)
        : invocation_(&invocation), entries_(&invocation.entries), runners_(invocation.runners()) {
        found_.subjects.resize(entries_->size());
        for (const Entry& entry : *entries_) {
            if (entry.kind == Kind::file_count)
                found_.files += static_cast<std::size_t>(
                    std::clamp<std::int64_t>(parse_integer(entry.value).value_or(0), 0, INT32_MAX));
        }
    }

    Attribution attribute() && {
        name_by_entries();
        name_by_projects();
        name_by_messages();
        name_by_command();
        // One stands for all that are never named, so that no other gets their lines.
        if (!progress_.empty() && std::max(found_.files, runners_) > progress_.size()) add({}, {}, 0);
        if (progress_.size() == 1) {
            for (auto& subjects : found_.subjects) subjects = {0};
        } else {
            follow_adapters();
            follow_runs();
        }
        return std::move(found_);
    }

private:
    using Places = std::vector<std::size_t>;

    std::size_t add(std::string_view path, std::string_view framework, std::uint32_t line) {
        found_.assemblies.push_back({std::string(path), std::string(framework), line});
        progress_.push_back({comparable(path)});
        by_name_[std::string(file_name(progress_.back().comparable))].push_back(progress_.size() - 1);
        return progress_.size() - 1;
    }

    Places fitting(std::string_view path, std::string_view framework) {
        const std::string wanted = comparable(path);
        Places places = by_name_[std::string(file_name(wanted))];
        std::erase_if(places, [&](std::size_t place) {
            const std::string& known = progress_[place].comparable;
            const std::string_view its = found_.assemblies[place].target_framework;
            return (!known.ends_with(wanted) && !wanted.ends_with(known)) ||
                   (!its.starts_with(framework) && !framework.starts_with(its));
        });
        return places;
    }

    Places find_or_add(std::string_view path, const Entry& entry) {
        Places places = fitting(path, entry.target_framework);
        if (entry.kind == Kind::assembly_summary) {
            std::erase_if(places, [&](std::size_t place) { return progress_[place].tally.has_value(); });
            if (places.size() > 1) places = {places.front()};
        }
        if (places.empty()) return {add(path, entry.target_framework, entry.line)};
        if (places.size() > 1) return places;
        Assembly& known = found_.assemblies[places.front()];
        if (path.size() > known.path.size()) {
            known = {std::string(path), known.target_framework, entry.line};
            progress_[places.front()].comparable = comparable(path);
        }
        if (known.target_framework.empty()) known.target_framework = entry.target_framework;
        return places;
    }

    void name_by_entries() {
        for (std::size_t i = 0; i < entries_->size(); ++i) {
            const Entry& entry = (*entries_)[i];
            if (entry.assembly.empty() || entry.kind == Kind::project_end ||
                entry.is_between(Kind::no_match, Kind::aborted))
                continue;
            const Places places = find_or_add(entry.assembly, entry);
            for (const std::size_t place : places) {
                Progress& progress = progress_[place];
                auto& at = entry.kind == Kind::assembly_start ? progress.entered_at : progress.named_at;
                if (!at && (entry.is_opening() || entry.kind == Kind::assembly_start)) at = i;
                if (entry.tally && places.size() == 1) progress.tally = entry.tally;
            }
            // xUnit names an assembly alike for each of its target frameworks.
            if (places.size() == 1 || entry.kind == Kind::assembly_start) found_.subjects[i] = places;
        }
    }

    /// An assembly need not have the name of its project.
    void name_by_projects() {
        const std::size_t named = progress_.size();
        Places strangers;
        for (std::size_t i = 0; i < entries_->size(); ++i) {
            const Entry& entry = (*entries_)[i];
            if (entry.kind != Kind::project_end) continue;
            Places places = fitting(entry.assembly, entry.target_framework);
            if (places.size() > 1) {
                std::erase_if(places, [&](std::size_t place) {
                    return !contains(found_.assemblies[place].path, entry.target_framework);
                });
            }
            if (places.empty()) strangers.push_back(i);
            for (const std::size_t place : places) progress_[place].has_project = true;
            if (places.size() == 1) found_.subjects[i] = places;
        }
        if (std::cmp_less(std::ranges::count(progress_, true, &Progress::has_project), named)) return;
        for (const std::size_t i : strangers) {
            const Entry& entry = (*entries_)[i];
            found_.subjects[i] = {add(entry.assembly + ".dll", entry.target_framework, entry.line)};
        }
    }

    void name_by_messages() {
        const bool has_results = std::ranges::any_of(*entries_, [](const Entry& e) {
            return e.tally ? e.tally->passed + e.tally->failed > 0 : false;
        });
        const bool counted = found_.files > 0 && invocation_->count(Kind::file_count) == runners_;
        for (std::size_t i = 0; i < entries_->size(); ++i) {
            Entry& entry = (*entries_)[i];
            if (!entry.is_between(Kind::no_match, Kind::aborted)) continue;
            const auto paths = paths_in(entry.assembly);
            const bool contradicted =
                entry.kind <= Kind::no_tests && std::ranges::any_of(paths, [&](std::string_view path) {
                    const Places places = fitting(path, {});
                    if (has_results && counted && found_.files == 1) return true;
                    if (places.empty()) return counted && progress_.size() >= found_.files;
                    const auto& tally = progress_[places.front()].tally;
                    return places.size() == 1 && tally && tally->total > 0;
                });
            if (contradicted) {
                entry.disbelieve();
                continue;
            }
            for (const std::string_view path : paths) {
                if (const Places places = find_or_add(path, entry); places.size() == 1)
                    found_.subjects[i].push_back(places.front());
            }
        }
    }

    void name_by_command() {
        const auto& command = invocation_->command;
        if (!command || !command->command) return;
        for (const std::string& path : command->command->assemblies) {
            const bool all_named =
                progress_.size() >= std::max(found_.files, command->command->assemblies.size());
            if (!all_named && fitting(path, {}).empty()) add(path, {}, command->line);
        }
    }

    /// An adapter gives its version before it names its assembly, and its count after.
    void follow_adapters() {
        std::map<std::string_view, std::deque<std::size_t>> versions;
        std::map<std::string_view, bool> mixed;
        Places counting;
        std::size_t counts_due = 0;
        for (std::size_t i = 0; i < entries_->size(); ++i) {
            const Entry& entry = (*entries_)[i];
            const Places& named = found_.subjects[i];
            auto& waiting = versions[entry.framework];
            if (entry.kind == Kind::adapter_start) {
                mixed[entry.framework] =
                    !waiting.empty() &&
                    (mixed[entry.framework] || (*entries_)[waiting.back()].value != entry.value);
                waiting.push_back(i);
            } else if (entry.kind == Kind::assembly_start && !contains(entry.text, "Discovering: ")) {
                if (!waiting.empty() && !mixed[entry.framework]) found_.subjects[waiting.front()] = named;
                if (!waiting.empty()) waiting.pop_front();
                if (entry.framework != "nunit") continue;
                counting.insert(counting.end(), named.begin(), named.end());
                ++counts_due;
            } else if (counts_due > 0 && (entry.kind == Kind::match_count || entry.kind == Kind::gave_up ||
                                          entry.text.starts_with("NUnit failed to load "))) {
                if (counting.size() == 1 && named.empty()) {
                    found_.subjects[i] = counting;
                    progress_[counting.front()].announced = parse_integer(entry.value);
                }
                if (--counts_due == 0) counting.clear();
            }
        }
    }

    /// Gives each line that names no assembly to the only one that can be at work.
    void follow_runs() {
        std::multimap<std::size_t, std::size_t> starts;
        for (std::size_t place = 0; place < progress_.size(); ++place)
            starts.emplace(progress_[place].entered_at.value_or(progress_[place].named_at.value_or(0)),
                           place);
        Places project;
        std::size_t running = 0;
        for (std::size_t i = 0; i < entries_->size(); ++i) {
            const Entry& entry = (*entries_)[i];
            Places& subjects = found_.subjects[i];
            for (auto [start, end] = starts.equal_range(i); start != end; ++start) open(start->second);
            if (entry.kind == Kind::project_end || entry.kind == Kind::module_end) project = subjects;
            const bool below_project =
                entry.kind == Kind::module_exit || (entry.writer == Writer::terminal_logger && !entry.tally);
            if (subjects.empty()) subjects = below_project ? project : at_work(entry);
            for (const std::size_t place : subjects) advance(place, entry);
            if (entry.kind == Kind::runner_for) ++running;
            if (entry.kind != Kind::total || running == 0) continue;
            if (--running == 0) open_.clear();
        }
    }

    void open(std::size_t newcomer) {
        // One runner takes its assemblies in turn, unless it is told otherwise.
        std::erase_if(open_, [&](std::size_t place) {
            const Progress& progress = progress_[place];
            return progress.listed ||
                   (runners_ == 1 && progress.announced && progress.results >= *progress.announced);
        });
        open_.insert(newcomer);
    }

    [[nodiscard]] Places at_work(const Entry& entry) const {
        const bool of_runner = entry.is_verdict() || entry.kind == Kind::total;
        const bool of_host =
            entry.is_between(Kind::listed, Kind::skipped) || entry.is_between(Kind::threw, Kind::blamed);
        if (entry.kind == Kind::blamed && !crashed_.empty())
            return crashed_.size() == 1 ? crashed_ : Places();
        // An aborted run's verdict can follow the summary that ended it.
        const bool may_be_late = entry.kind == Kind::verdict_aborted || entry.kind == Kind::verdict_cancelled;
        if (!of_host && (!of_runner || runners_ <= 1 || may_be_late)) return {};
        Places places;
        for (const std::size_t place : open_) {
            const auto& tally = progress_[place].tally;
            if (tally && ((entry.kind == Kind::failed && tally->failed == 0) ||
                          (entry.kind == Kind::passed && tally->passed == 0)))
                continue;
            if (progress_[place].done && entry.is_between(Kind::threw, Kind::blamed)) continue;
            if (!places.empty()) return {};
            places.push_back(place);
        }
        return places;
    }

    void advance(std::size_t place, const Entry& entry) {
        Progress& progress = progress_[place];
        if (entry.is_result()) ++progress.results;
        if (entry.kind == Kind::listed) progress.listed = true;
        if (entry.kind == Kind::notice && !entry.assembly.empty()) progress.done = true;
        if (entry.kind == Kind::aborted) crashed_.push_back(place);
        const bool ends = entry.is_between(Kind::total, Kind::module_end) ||
                          entry.is_between(Kind::no_match, Kind::no_tests) ||
                          (runners_ == 1 && entry.kind == Kind::aborted);
        if (ends) open_.erase(place);
    }

    Invocation* invocation_;
    std::vector<Entry>* entries_;
    std::size_t runners_;
    Attribution found_;
    std::vector<Progress> progress_;  ///< Of each assembly.
    std::map<std::string, Places> by_name_;
    std::set<std::size_t> open_;
    Places crashed_;
};

}  // namespace

Attribution attribute(Invocation& invocation) { return Attributor(invocation).attribute(); }

}  // namespace testtape::console
