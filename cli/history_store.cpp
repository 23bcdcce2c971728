#include "cli/history_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/interprocess/sync/file_lock.hpp>
#include <fstream>
#include <map>
#include <set>

#include "analyzers/history/index.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "cli/providers.hpp"
#include "cli/run/config.hpp"
#include "recorder/intake.hpp"

namespace testtape::cli {
namespace {

namespace fs = std::filesystem;

/// The files in and below a folder, each with a stamp that changes when it does. Drafts start with a dot.
std::map<std::string, std::string> stamps_below(const fs::path& folder) {
    std::map<std::string, std::string> stamps;
    std::error_code error;
    if (!fs::exists(folder, error) && !error) return stamps;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code gone;
        if (entry->path().filename().string().starts_with('.') || !entry->is_regular_file(gone)) continue;
        stamps.emplace(entry->path().lexically_relative(folder).generic_string(),
                       fmt::format("{} {}", entry->file_size(gone),
                                   entry->last_write_time(gone).time_since_epoch().count()));
    }
    if (error) throw Error(fmt::format("{}: cannot be listed: {}", folder.string(), error.message()));
    return stamps;
}

/// Throws Error, naming the file.
Report report_on_file(const fs::path& file) {
    Analysis analysis(analyzers());
    Intake intake(formats(), analysis);
    intake.read(file.string());
    intake.finish();
    if (analysis.sources().empty() && !intake.skipped().empty())
        throw Error(fmt::format("{}: {}", file.string(), intake.skipped().front().reason));
    return analysis.report();
}

/// Nothing for a damaged file, which is named, or for one that has just been removed.
std::optional<Report> report_or_skip(const fs::path& file) {
    try {
        return report_on_file(file);
    } catch (const Error& error) {
        std::error_code ignored;
        if (fs::exists(file, ignored)) tell(fmt::format("history skipped {}", error.what()));
        return std::nullopt;
    }
}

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

struct LoneTape {
    fs::path file;
    bool named = false;  ///< By the user, rather than found in a folder.
};

/// Empty unless the inputs are all tapes or folders of tapes.
std::vector<LoneTape> lone_tapes(const std::vector<std::string>& inputs) {
    std::vector<LoneTape> tapes;
    for (const std::string& input : inputs) {
        std::error_code ignored;
        if (fs::is_directory(input, ignored)) {
            for (const auto& [name, stamp] : stamps_below(input)) tapes.push_back({fs::path(input) / name});
        } else {
            tapes.push_back({input, true});
        }
    }
    if (!std::ranges::all_of(tapes, [](const LoneTape& tape) { return tape.file.extension() == ".tape"; }))
        tapes.clear();
    return tapes;
}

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

History history_of(const std::vector<std::string>& inputs, const History::Scope& scope) {
    HistoryIndex index;
    // A tape is whole in itself, so only one need be in memory. Other files may be about one run together.
    const std::vector<LoneTape> tapes = lone_tapes(inputs);
    for (const auto& [file, named] : tapes) {
        if (const auto report = named ? report_on_file(file) : report_or_skip(file))
            index.add(file.string(), {}, *report);
    }
    if (tapes.empty()) {
        Inputs together;
        together.set(inputs);
        index.add({}, {}, together.report());
    }
    return std::move(index).snapshot(scope);
}

}  // namespace testtape::cli
