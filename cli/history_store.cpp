#include "cli/history_store.hpp"

#include <fmt/format.h>

#include <boost/interprocess/sync/file_lock.hpp>
#include <fstream>
#include <set>

#include "analyzers/history/index.hpp"
#include "cli/console.hpp"
#include "cli/history_inputs.hpp"
#include "cli/run/config.hpp"
#include "engine/contracts/error.hpp"

namespace testtape::cli {
namespace {

namespace fs = std::filesystem;

class TapeShelf {
public:
    TapeShelf(fs::path state, History::Scope scope) : state_(std::move(state)), scope_(std::move(scope)) {}

    /// Through the index on disk. Throws if that cannot be written.
    History indexed(bool rebuild) {
        // The lock is a file apart, since the index may have to be removed while others wait.
        const fs::path lock_file = state_ / "history.lock";
        std::ofstream(lock_file, std::ios::app).close();
        boost::interprocess::file_lock lock(lock_file.string().c_str());
        lock.lock();
        if (rebuild) return rebuilt();
        try {
            return updated(HistoryIndex(index_file()));
        } catch (const Error&) {
            return rebuilt();
        }
    }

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
        for (const auto& [name, stamp] : unread) {
            if (skipped_.contains(name)) continue;
            if (const auto report = report_or_skip(tapes_folder(state_) / name)) {
                index.add(name, stamp, *report);
            } else {
                skipped_.insert(name);
            }
        }
        return std::move(index).snapshot(scope_);
    }

    [[nodiscard]] fs::path index_file() const { return state_ / "history.sqlite"; }

private:
    History rebuilt() {
        for (const char* suffix : {"-journal", "-wal", "-shm", ""})
            fs::remove(index_file().string() + suffix);
        return updated(HistoryIndex(index_file()));
    }

    fs::path state_;
    History::Scope scope_;
    std::set<std::string> skipped_;  ///< So that each is named once.
};

}  // namespace

fs::path state_folder(const std::string& named) {
    if (!named.empty()) return fs::absolute(named).lexically_normal();
    const auto config = find_config(fs::current_path());
    return (config ? config->parent_path() : fs::current_path()) / ".testtape";
}

History open_history(const fs::path& state, const History::Scope& scope, bool rebuild) {
    TapeShelf shelf(state, scope);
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

void tell_of_empty(const fs::path& state) {
    tell(fmt::format("there is no run in {} yet. Use testtape run, or name tapes or result files",
                     tapes_folder(state).string()));
}

History history_of(const std::vector<std::string>& inputs, const History::Scope& scope) {
    HistoryIndex index;
    for_each_report(inputs,
                    [&](const std::string& file, const Report& report) { index.add(file, {}, report); });
    return std::move(index).snapshot(scope);
}

}  // namespace testtape::cli
