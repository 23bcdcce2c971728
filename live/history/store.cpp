#include "live/history/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

#include "analyzers/history/index.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/log.hpp"
#include "engine/support/text.hpp"
#include "live/history/inputs.hpp"
#include "live/os/file_lock.hpp"
#include "live/run/config.hpp"
#include "live/terminal.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t newest_kept = History::runs_compared;
constexpr std::size_t most_kept = 1000;

void remove_database(const fs::path& file) {
    for (const char* suffix : {"-journal", "-wal", "-shm", ""}) fs::remove(file.string() + suffix);
}

/// Those that `run` has named, the oldest first.
std::vector<std::string> own_tapes(const fs::path& state) {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(tapes_folder(state))) {
        std::string name = entry.path().filename().string();
        // As in run-20260101-120000-4711.tape. One of `record` has no process id.
        if (name.starts_with("run-") && name.ends_with(".tape") && std::ranges::count(name, '-') >= 3 &&
            name.find_first_not_of("-0123456789", 3) == name.rfind('.'))
            names.push_back(std::move(name));
    }
    std::ranges::sort(names);
    return names;
}

class TapeShelf {
public:
    TapeShelf(const Readers& readers, fs::path state, History::Scope scope)
        : readers_(readers), state_(std::move(state)), scope_(std::move(scope)) {}

    /// Through the index on disk. Throws if that cannot be written.
    History indexed(bool rebuild) {
        // The lock is a file apart, since the index may have to be removed while others wait.
        const FileLock lock(state_ / "history.lock");
        if (rebuild) return rebuilt();
        try {
            return updated(HistoryIndex(index_file()));
        } catch (const Error&) {
            return rebuilt();
        }
    }

    /// The next use of the index removes those of these tapes that it has no use for.
    void offer(std::span<const std::string> tapes) { offered_ = tapes; }

    History updated(HistoryIndex index) {
        // Stamps are taken before the bytes, so that a tape which grows meanwhile is read again next time.
        auto unread = stamps_below(tapes_folder(state_));
        for (const auto& [name, stamp] : index.files()) {
            const auto file = unread.find(name);
            if (file != unread.end() && file->second == stamp) {
                unread.erase(file);
            } else {
                index.remove(name);
            }
        }
        verbose("history: {} of {} not yet in the index", counted(unread.size(), "file"),
                tapes_folder(state_).string());
        for (const auto& [name, stamp] : unread) {
            if (skipped_.contains(name)) continue;
            if (const auto report = report_or_skip(readers_, tapes_folder(state_) / name)) {
                index.add(name, stamp, *report);
            } else {
                skipped_.insert(name);
            }
        }
        if (!offered_.empty()) remove_outdated(index);
        return std::move(index).snapshot(scope_);
    }

    [[nodiscard]] fs::path index_file() const { return state_ / "history.sqlite"; }

private:
    void remove_outdated(HistoryIndex& index) {
        const std::set<std::string> outdated = index.outdated_files();
        std::size_t kept = newest_kept;
        for (const std::string& name : offered_ | std::views::reverse) {
            if (!outdated.contains(name) && kept++ < most_kept) continue;
            verbose("removing the old tape {}, which history no longer needs", name);
            remove_database(tapes_folder(state_) / name);
            index.remove(name);
        }
    }

    History rebuilt() {
        remove_database(index_file());
        return updated(HistoryIndex(index_file()));
    }

    Readers readers_;
    fs::path state_;
    History::Scope scope_;
    std::span<const std::string> offered_;
    std::set<std::string> skipped_;  ///< So that each is named once.
};

}  // namespace

fs::path state_folder(const std::string& named) {
    if (!named.empty()) return fs::absolute(named).lexically_normal();
    const auto config = find_config(fs::current_path());
    return (config ? config->parent_path() : fs::current_path()) / ".testtape";
}

History open_history(const Readers& readers, const fs::path& state, const History::Scope& scope,
                     bool rebuild) {
    TapeShelf shelf(readers, state, scope);
    std::error_code ignored;
    if (stamps_below(tapes_folder(state)).empty() && !fs::exists(shelf.index_file(), ignored))
        return HistoryIndex().snapshot(scope);
    try {
        return shelf.indexed(rebuild);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        tell(fmt::format("{}: cannot be written, so every tape is read: {}", shelf.index_file().string(),
                         error.what()));
    }
    return shelf.updated(HistoryIndex());
}

void retire_tapes(const Readers& readers, const fs::path& state) try {
    constexpr std::size_t period = 10;  // Finding them takes a pass over the whole index.
    const std::vector<std::string> tapes = own_tapes(state);
    if (tapes.size() <= newest_kept || (tapes.size() % period != 0 && tapes.size() < most_kept + period))
        return;
    TapeShelf shelf(readers, state, {.depth = 0});
    shelf.offer(std::span(tapes).first(tapes.size() - newest_kept));
    static_cast<void>(shelf.indexed(false));
} catch (const std::exception& error) {
    tell(fmt::format("warning: old tapes in {} cannot be removed: {}", tapes_folder(state).string(),
                     error.what()));
}

void tell_of_empty(const fs::path& state) {
    tell(fmt::format("there is no run in {} yet. Use testtape run, or name tapes or result files",
                     tapes_folder(state).string()));
}

History history_of(const Readers& readers, const std::vector<std::string>& inputs,
                   const History::Scope& scope) {
    HistoryIndex index;
    for_each_report(readers, inputs,
                    [&](const std::string& file, const Report& report) { index.add(file, {}, report); });
    return std::move(index).snapshot(scope);
}

}  // namespace testtape
