#include "engine/generations/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <random>
#include <set>
#include <thread>

#include "engine/contracts/error.hpp"
#include "engine/generations/manifest.hpp"
#include "engine/support/contents.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

// Whoever changes the store or takes a lease holds the gate. So a staging folder that is seen from inside
// the gate is stale, and a generation that is found free there stays free.

namespace testtape::generations {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view gate_name = "store.lock";
constexpr std::string_view staging_prefix = "staging-";
constexpr int staging_attempts = 5;
constexpr std::chrono::milliseconds first_pause{25};

fs::path lease_file(const fs::path& generation) { return fs::path(generation) += ".lease"; }

/// `0123456789abcdef`, or `0123456789abcdef-2` for a further copy.
bool is_generation_name(std::string_view name) {
    if (name.size() < name_length || name.find_first_not_of("0123456789abcdef") < name_length) return false;
    return name.size() == name_length ||
           (name[name_length] == '-' && parse_integer(name.substr(name_length + 1)));
}

bool is_sound(const fs::path& generation, const Manifest& manifest, bool may_sweep) {
    const fs::path files = generation / "files";
    try {
        if (fs::is_symlink(generation) || fs::is_symlink(files)) return false;
        if (contents_if_any(generation / "manifest") != text_of(manifest)) return false;
        if (may_sweep) sweep(files, manifest);
    } catch (const fs::filesystem_error&) {
        return false;
    }
    return has_files(files, manifest);
}

/// A folder that goes with the object, unless it was renamed.
struct Staging {
    explicit Staging(const fs::path& store)
        : path(store / fmt::format("{}{:08x}", staging_prefix, std::random_device()())) {}
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    fs::path path;
};

bool is_still_planned(const Planner& planner, const Manifest& manifest) {
    try {
        return manifest_of(planner()).hash == manifest.hash;
    } catch (const Error&) {
        return false;
    }
}

/// False if the sources have changed since the manifest was made.
bool publish(const fs::path& generation, const Plan& plan, const Manifest& manifest, const Planner& planner) {
    const Staging staging(generation.parent_path());
    const fs::path files = staging.path / "files";
    for (const PlannedFile& file : plan.files) {
        const fs::path copy = files / file.relative.lexically_normal();
        fs::create_directories(copy.parent_path());
        fs::copy_file(file.source, copy);
    }
    if (!has_files(files, manifest) || !is_still_planned(planner, manifest)) return false;
    write_atomically(staging.path / "manifest", text_of(manifest));
    fs::rename(staging.path, generation);
    return true;
}

/// `current/HASH-OF-SOURCE` has the name of a generation, a line end and the source.
void make_current(const fs::path& generation, const fs::path& source) {
    const std::string path = fs::absolute(source).lexically_normal().string();
    const fs::path pointer = generation.parent_path() / "current" / name_for(path);
    const std::string text = generation.filename().string() + '\n' + path;
    if (contents_if_any(pointer) != text) write_atomically(pointer, text);
}

std::optional<Lease> try_to_acquire(const fs::path& store, const Plan& plan, const Planner& planner) {
    Manifest manifest = manifest_of(plan);
    fs::create_directories(store / "current");
    const FileLock gate(store / gate_name);
    fs::path generation = store / manifest.hash;
    for (int copy = 2;; ++copy) {
        const bool is_free = FileLock::if_free(lease_file(generation)).has_value();
        if (is_sound(generation, manifest, is_free)) break;
        std::error_code stuck;
        if (is_free) fs::remove_all(generation, stuck);
        if (is_free && !stuck) {
            if (!publish(generation, plan, manifest, planner)) return std::nullopt;
            break;
        }
        // A corrupt copy cannot be taken from under the run that holds it.
        generation = store / fmt::format("{}-{}", manifest.hash, copy);
    }
    make_current(generation, plan.source);
    return Lease(FileLock(lease_file(generation), FileLock::Mode::shared), std::move(manifest),
                 generation / "files");
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries(fs::directory_iterator(folder), {});
    std::ranges::sort(entries);
    return entries;
}

/// Forgets the suites that no longer exist, since nothing would ever succeed their generations.
std::set<std::string> current_generations(const fs::path& store) {
    std::set<std::string> names;
    for (const fs::path& pointer : entries_of(store / "current")) {
        const std::string text = contents_if_any(pointer);
        const std::size_t end = text.find('\n');
        if (end == npos || !is_generation_name(pointer.filename().string())) continue;
        std::error_code unknown;
        if (fs::exists(text.substr(end + 1), unknown) || unknown) {
            names.insert(text.substr(0, end));
        } else {
            fs::remove(pointer, unknown);
        }
    }
    return names;
}

void remove_if_obsolete(const fs::path& entry, const std::set<std::string>& current) {
    if (entry.filename().string().starts_with(staging_prefix)) {
        fs::remove_all(entry);
        return;
    }
    // A lease's file stands for its generation, which may never have been published.
    const fs::path generation = entry.extension() == ".lease" ? fs::path(entry).replace_extension() : entry;
    const std::string name = generation.filename().string();
    if (!is_generation_name(name) || current.contains(name)) return;
    if (generation != entry && fs::exists(generation)) return;
    if (!FileLock::if_free(lease_file(generation))) return;
    fs::remove_all(generation);
    fs::remove(lease_file(generation));
}

}  // namespace

Lease::Lease(FileLock lock, Manifest manifest, fs::path folder)
    : lock_(std::move(lock)),
      manifest_(std::move(manifest)),
      folder_(std::move(folder)),
      entry_(folder_ / manifest_.entry) {}

Store::Store(fs::path folder) : folder_(std::move(folder)) {
    folder_ = fs::absolute(folder_ / "").parent_path();
}

Lease Store::acquire(const Planner& planner) {
    Plan plan = planner();
    for (int attempt = 1;; ++attempt) {
        std::string why = "its files keep changing. Wait for the build to end";
        try {
            if (auto lease = try_to_acquire(folder_, plan, planner)) return std::move(*lease);
        } catch (const fs::filesystem_error& error) {
            why = fmt::format("{}: {}", error.path1().string(), error.code().message());
        }
        if (attempt == staging_attempts) {
            throw Error(
                fmt::format("{}: cannot be staged in {}: {}", plan.source.string(), folder_.string(), why));
        }
        std::this_thread::sleep_for(first_pause * (1 << attempt));
        try {
            plan = planner();
        } catch (const Error&) {
            // A build may have removed the entry for a moment.
            if (attempt + 1 == staging_attempts) throw;
        }
    }
}

std::vector<std::string> Store::retire() {
    std::vector<std::string> failures;
    const auto noting_failure = [&](const fs::path& path, const auto& work) {
        try {
            work();
        } catch (const fs::filesystem_error& error) {
            failures.push_back(
                fmt::format("{}: cannot be removed: {}", path.string(), error.code().message()));
        } catch (const Error& error) {
            failures.emplace_back(error.what());
        }
    };
    noting_failure(folder_, [&] {
        if (!fs::exists(folder_ / "current")) return;
        const FileLock gate(folder_ / gate_name);
        const std::set<std::string> current = current_generations(folder_);
        for (const fs::path& entry : entries_of(folder_)) {
            noting_failure(entry, [&] { remove_if_obsolete(entry, current); });
        }
    });
    return failures;
}

}  // namespace testtape::generations
