#include "live/run/watched_files.hpp"

#include <algorithm>
#include <utility>

#include "engine/support/files.hpp"
#include "engine/support/slices.hpp"
#include "live/os/system.hpp"

namespace testtape {

namespace fs = std::filesystem;

WatchedFiles::WatchedFiles(const std::vector<std::string>& targets, std::vector<std::string> patterns)
    : patterns_(std::move(patterns)) {
    for (const std::string& target : targets) {
        std::error_code ignored;
        const fs::path path = fs::weakly_canonical(before(target, "::"), ignored);
        places_.insert(path.empty() || lies_in(path, fs::current_path()) ? fs::current_path()
                       : fs::is_directory(path, ignored)                 ? path
                                                                         : path.parent_path());
    }
    if (places_.empty()) places_.insert(fs::current_path());
    known_ = look();
}

bool WatchedFiles::is_source(const fs::path& file) const {
    if (patterns_.empty()) {
        const std::string extension = file.extension().string();
        return is_source_code(file) || extension.ends_with("proj") ||
               is_one_of(extension,
                         {".toml", ".ini", ".cfg", ".feature", ".props", ".targets", ".runsettings"});
    }
    return std::ranges::any_of(patterns_, [&](std::string_view pattern) {
        const std::string own(pattern.starts_with("**/") ? pattern.substr(3) : pattern);
        return matches_glob(own, file.lexically_proximate(fs::current_path())) ||
               matches_glob(own, file.filename());
    });
}

Snapshot WatchedFiles::look() const {
    const auto wanted = [&](const fs::path& file) {
        // An editor keeps its drafts in such files.
        const std::string name = file.filename().string();
        return patterns_.empty() ? !name.starts_with('.') && !name.starts_with('#') && !name.ends_with('~') &&
                                       !name.ends_with(".log")
                                 : is_source(file);
    };
    Snapshot files;
    for (const fs::path& place : places_) {
        if (std::error_code ignored; fs::is_directory(place, ignored)) {
            files.add_tree(place, wanted);
        } else if (wanted(place)) {
            files.add_entry(place);
        }
    }
    return files;
}

void WatchedFiles::end_round(const std::set<std::string>& inputs) {
    const std::set<fs::path> earlier = places_;
    const auto was_watched = [&](const fs::path& file) {
        return std::ranges::any_of(earlier, [&](const fs::path& place) { return lies_in(file, place); });
    };
    for (const std::string& input : inputs) {
        if (!was_watched(input)) places_.insert(input);
    }
    last_ = look();
    written_.clear();
    settled_ = Deadline(std::chrono::seconds(1));
    for (const std::string& file : known_.changes_to(last_)) {
        const std::size_t content = is_source(file) ? TextHash()(contents_if_any(file)) : 0;
        if (!was_watched(file)) {
            known_.stamps[file] = last_.stamps[file];
        } else if (std::exchange(contents_[file], content) == content) {
            written_.insert(file);
        }
    }
}

void WatchedFiles::forget_written() {
    for (const std::string& file : std::exchange(written_, {})) {
        known_.stamps.erase(file);
        if (const auto now = last_.stamps.find(file); now != last_.stamps.end()) known_.stamps.insert(*now);
    }
}

std::vector<std::string> WatchedFiles::take_changes() {
    if (settled_.passed()) forget_written();
    const Snapshot earlier = std::exchange(last_, look());
    std::vector<std::string> changes = known_.changes_to(last_);
    const auto is_noise = [&](const std::string& file) { return written_.contains(file); };
    std::erase_if(changes, is_noise);
    if (changes.empty() || !std::ranges::all_of(earlier.changes_to(last_), is_noise)) return {};
    known_ = last_;
    for (const std::string& file : changes) {
        if (contents_.contains(file) && is_source(file)) contents_[file] = TextHash()(contents_if_any(file));
    }
    return changes;
}

std::size_t WatchedFiles::sources() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(last_.stamps, [&](const auto& file) { return is_source(file.first); }));
}

}  // namespace testtape
