#include "live/run/watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <map>
#include <set>
#include <thread>

#include "engine/support/text.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/system.hpp"
#include "live/terminal.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

constexpr std::array source_patterns = {"*.py",     "*.toml",  "*.ini",     "*.cfg",
                                        "*.cs",     "*.fs",    "*.vb",      "*.feature",
                                        "*.??proj", "*.props", "*.targets", "*.runsettings"};

/// A file's time and size, by its path.
using Snapshot = std::map<fs::path, std::pair<fs::file_time_type, std::uintmax_t>>;

/// What builds and runs write would start a round of its own.
bool holds_products(const fs::path& folder) {
    const std::string name = folder.filename().string();
    std::error_code ignored;
    return name.starts_with('.') || name == "bin" || name == "obj" || name == "__pycache__" ||
           name == "node_modules" || fs::exists(folder / "pyvenv.cfg", ignored) ||
           fs::exists(folder / "conda-meta", ignored);
}

class Watched {
public:
    Watched(const std::vector<std::string>& targets, std::vector<std::string> patterns)
        : patterns_(std::move(patterns)) {
        if (patterns_.empty()) patterns_.assign(source_patterns.begin(), source_patterns.end());
        for (const std::string& target : targets) {
            std::error_code ignored;
            const fs::path path = fs::proximate(target.substr(0, target.find("::")), ignored);
            if (path.empty() || *path.begin() != "..") {
                folders_.insert(".");
            } else {
                folders_.insert(fs::is_directory(path, ignored) ? path : path.parent_path());
            }
        }
        if (folders_.empty()) folders_.insert(".");
    }

    [[nodiscard]] Snapshot look() const {
        Snapshot files;
        for (const fs::path& folder : folders_) {
            std::error_code error;
            for (fs::recursive_directory_iterator
                     entry(folder, fs::directory_options::skip_permission_denied, error),
                 end;
                 !error && entry != end; entry.increment(error)) {
                if (std::error_code ignored; entry->is_directory(ignored)) {
                    if (holds_products(entry->path())) entry.disable_recursion_pending();
                } else if (const fs::path path = entry->path().lexically_normal(); matches(path)) {
                    files[path] = {entry->last_write_time(ignored), entry->file_size(ignored)};
                }
            }
        }
        return files;
    }

    /// Waits until the files differ from `before` and are at rest, and gives their state.
    [[nodiscard]] Snapshot after_change(const Snapshot& before) const {
        constexpr std::chrono::milliseconds least_pause(200);
        for (Snapshot last = before;;) {
            const auto began = std::chrono::steady_clock::now();
            Snapshot present = look();
            if (present != before && present == last) return present;
            last = std::move(present);
            // A large tree is looked at less often.
            std::this_thread::sleep_for(least_pause + 10 * (std::chrono::steady_clock::now() - began));
        }
    }

private:
    [[nodiscard]] bool matches(const fs::path& file) const {
        return std::ranges::any_of(patterns_, [&](std::string_view pattern) {
            const std::string own(pattern.starts_with("**/") ? pattern.substr(3) : pattern);
            return matches_glob(own, file) || matches_glob(own, file.filename());
        });
    }

    std::set<fs::path> folders_;
    std::vector<std::string> patterns_;
};

std::string changes_between(const Snapshot& before, const Snapshot& after) {
    std::vector<Snapshot::value_type> changed;
    std::ranges::set_symmetric_difference(before, after, std::back_inserter(changed));
    std::set<fs::path> files;
    for (const auto& [file, state] : changed) files.insert(file);
    const std::string first = files.begin()->string();
    return files.size() == 1
               ? first + " has changed"
               : fmt::format("{} and {} have changed", first, counted(files.size() - 1, "more file"));
}

}  // namespace

void Watch::declare(Flags& arguments) {
    arguments.flag("--watch", wanted_, "Do it again whenever a source file changes, until Ctrl+C");
    arguments.repeated("--watch-pattern", patterns_,
                       "Watch the files that match this, such as '*.py'; may be repeated");
}

Exit Watch::repeat(const std::vector<std::string>& targets, const std::function<Exit()>& work) const {
    if (!wanted_ && patterns_.empty()) return work();
    const Watched watched(targets, patterns_);
    for (Snapshot files = watched.look();;) {
        Exit exit = Exit::unusable;
        try {
            exit = work();
        } catch (const Interrupted&) {
            throw;
        } catch (const Error& error) {
            tell(error.what());
        }
        if (output_is_closed()) return exit;
        tell(fmt::format("watching {}. Ctrl+C ends it", counted(files.size(), "file")));
        Snapshot changed = watched.after_change(files);
        tell(changes_between(files, changed));
        files = std::move(changed);
    }
}

}  // namespace testtape
