#include "live/generations/generation.hpp"

#include <fmt/format.h>

#include <chrono>
#include <set>
#include <thread>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/slices.hpp"
#include "live/os/disk.hpp"
#include "live/os/file_writing.hpp"

namespace testtape::generations {
namespace {

namespace fs = std::filesystem;

constexpr const char* lease_name = ".testtape-lease";  ///< In a copy. Its run has it locked.
constexpr const char* added_name = ".testtape-added";  ///< In the original: the files that tests have added.
constexpr const char* ignore_name = ".gitignore";
constexpr int most_copies = 64;
constexpr int staging_attempts = 5;
constexpr std::chrono::milliseconds first_pause{25};

/// The dot keeps it out of the patterns by which builds find their files. The name is the same in each run,
/// as it may be part of a test's.
fs::path place_beside(const fs::path& folder, int number) {
    return folder.parent_path() / fmt::format("{}{}-{}", own_prefix, number > 1 ? std::to_string(number) : "",
                                              folder.filename().string());
}

void empty_but_for_lease(const fs::path& copy, std::error_code& error) {
    const std::vector<fs::path> entries(fs::directory_iterator(copy, error), {});
    for (const fs::path& entry : entries) {
        if (!error && entry.filename() != lease_name) os::remove_all(entry, error);
    }
}

/// Its lease goes last.
void remove_copy(const fs::path& copy, std::optional<FileLock>& lease) {
    std::error_code error;
    empty_but_for_lease(copy, error);
    if (error || !fs::remove(copy / lease_name, error)) return;
    lease.reset();  // On Windows, an open file would keep its folder.
    fs::remove(copy, error);
}

/// Leaves the folder empty. Nothing if another run has it, or it is another user's.
std::optional<FileLock> lease_on(const fs::path& copy, fs::perms permissions) {
    std::error_code error;
    if (os::is_symlink(copy, error)) return std::nullopt;
    fs::permissions(copy, permissions | fs::perms::owner_all, error);
    if (error) return std::nullopt;
    try {
        std::optional<FileLock> lease = FileLock::if_free(copy / lease_name);
        // Its last owner may have been just about to remove it.
        if (!lease || !fs::exists(copy / lease_name, error)) return std::nullopt;
        empty_but_for_lease(copy, error);
        return error ? std::nullopt : std::move(lease);
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::set<fs::path> added_to(const fs::path& folder) {
    const std::vector<std::string> lines = lines_of(contents_if_any(folder / added_name));
    return {lines.begin(), lines.end()};
}

std::vector<fs::path> built_files(const fs::path& folder, const Listing& listing) {
    const std::set<fs::path> added = added_to(folder);
    std::vector<fs::path> files;
    for (const auto& [file, stamp] : listing.files) {
        if (!added.contains(file)) files.push_back(file);
    }
    return files;
}

}  // namespace

std::vector<fs::path> built_files(const Plan& plan) { return built_files(plan.folder, listing_of(plan)); }

Generation::Generation(Plan plan, bool in_place) : plan_(std::move(plan)), folder_(plan_.folder) {
    if (!in_place) claim_a_place();
    verbose("the tests of {} run {}", plan_.folder.string(),
            lease_ ? "from the copy " + folder_.string() : "in place");
    for (int attempt = 1;; ++attempt) {
        std::string why = "its files keep changing. Wait for the build to end";
        try {
            if (copy()) return;
        } catch (const fs::filesystem_error& error) {
            why = fmt::format("{}: {}", error.path1().string(), error.code().message());
        } catch (const Error& error) {
            why = error.what();
        }
        if (attempt == staging_attempts) {
            discard();
            throw Error(fmt::format("{}: cannot be staged: {}", plan_.folder.string(), why));
        }
        std::this_thread::sleep_for(first_pause * (1 << attempt));
    }
}

Generation::~Generation() { discard(); }

void Generation::discard() {
    if (lease_ && !is_only_copy_) remove_copy(folder_, lease_);
}

void Generation::claim_a_place() {
    std::error_code ignored;
    const fs::path real = fs::canonical(plan_.folder, ignored);
    if (!real.has_filename()) return;
    const fs::perms permissions = fs::status(real, ignored).permissions();
    for (int number = 1; number <= most_copies; ++number) {
        const fs::path place = place_beside(plan_.folder, number);
        if (!lease_) fs::create_directory(place, ignored);
        std::optional<FileLock> lease = lease_on(place, permissions);
        if (lease && lease_) remove_copy(place, lease);
        if (!lease || lease_) continue;
        lease_ = std::move(lease);
        folder_ = place;
    }
}

/// False if the files have changed meanwhile.
bool Generation::copy() {
    original_ = listing_of(plan_);
    if (lease_) {
        std::error_code ignored;
        empty_but_for_lease(folder_, ignored);
        write_atomically(folder_ / ignore_name, "*\n");
        for (const fs::path& folder : original_.folders) fs::create_directory(folder_ / folder);
        copied_ = {};
        for (const auto& [file, stamp] : original_.files) {
            if (file != ignore_name) fs::copy_file(plan_.folder / file, folder_ / file);
            os::last_write_time(folder_ / file, stamp.written);
            copied_.files.emplace(file, Stamp::of(folder_ / file));
        }
    }
    hash_ = hash_of(folder_, built_files(plan_.folder, original_));
    return !lease_ || listing_of(plan_).files == original_.files;
}

bool Generation::hand_back(const fs::path& file, const Stamp& stamp) const {
    const fs::path home = plan_.folder / file;
    const auto copied = copied_.files.find(file);
    const bool is_new = copied == copied_.files.end();
    if (!is_new && (copied->second == stamp || plan_.is_code(file) || !fs::exists(home) ||
                    Stamp::of(home) != original_.files.at(file)))
        return false;
    if (is_new && plan_.is_code(file) && fs::exists(home)) return false;
    fs::create_directories(home.parent_path());
    fs::copy_file(folder_ / file, home, fs::copy_options::overwrite_existing);
    return is_new;
}

std::vector<std::string> Generation::hand_back() {
    std::vector<std::string> failures;
    if (!lease_) return failures;
    const auto noting_failure = [&](const auto& work) {
        try {
            work();
        } catch (const fs::filesystem_error& error) {
            is_only_copy_ = true;
            failures.push_back(fmt::format(
                "{}: it cannot be copied to the output folder, and stays here until the next run: {}",
                error.path1().string(), error.code().message()));
        }
    };
    Listing now;
    noting_failure(
        [&] { now = listing_of({folder_, [](const fs::path& file) { return file == ignore_name; }}); });
    std::set<fs::path> added = added_to(plan_.folder);
    const std::size_t known = added.size();
    for (const auto& written : now.files) {
        noting_failure([&] {
            const fs::path& file = written.first;
            if (hand_back(file, written.second) && !plan_.is_left_by_runs(file) &&
                !plan_.is_left_by_runs(*file.begin()))
                added.insert(file);
        });
    }
    if (added.size() == known) return failures;
    std::string lines;
    for (const fs::path& file : added) {
        std::error_code ignored;
        if (fs::exists(plan_.folder / file, ignored)) lines += file.generic_string() + '\n';
    }
    write_atomically(plan_.folder / added_name, lines);
    return failures;
}

}  // namespace testtape::generations
