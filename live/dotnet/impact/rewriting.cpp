#include "live/dotnet/impact/rewriting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/parts/parts.hpp"
#include "live/excerpt.hpp"
#include "live/impact/units.hpp"
#include "live/os/disk.hpp"

namespace testtape::dotnet {
namespace fs = std::filesystem;
namespace {

/// `NAME-HASH`. Of the folders of each name, only those that were used last stay.
fs::path cached(const fs::path& cache, const std::string& name, std::string_view hash) {
    constexpr std::size_t most_kept = 8;
    fs::path folder = cache / name / fmt::format("{}-{}", name, hash);
    fs::create_directories(folder);
    os::last_write_time(folder, fs::file_time_type::clock::now());
    std::vector<fs::directory_entry> all(fs::directory_iterator(cache / name), {});
    std::ranges::sort(all, std::greater(), [](const auto& each) { return os::last_write_time(each.path()); });
    for (const fs::directory_entry& old : all | std::views::drop(most_kept)) os::remove_all(old.path());
    return folder;
}

FileLock turn_at(const fs::path& cache) {
    fs::create_directories(cache);
    return FileLock(cache / "lock");
}

}  // namespace

Rewriting::Rewriting(const fs::path& folder, const std::set<fs::path>& assemblies, const fs::path& root,
                     const fs::path& cache, const Sdk& sdk)
    : turn_(turn_at(cache)) {
    const fs::path parts = cached(cache, "testtape", version_of_parts());
    const std::string probe = unpack_part("Probe", parts).string();
    std::string names;
    std::vector<std::string> jobs;
    for (const fs::path& assembly : assemblies) {
        const std::uint64_t hash = impact::hash_of(contents_of(folder / assembly) + probe + root.string());
        const std::string name = replaced(assembly.generic_string(), "/", "-");
        const fs::path& place = folders_[assembly] = cached(cache, name, fmt::format("{:016x}", hash));
        names += assembly.stem().string() + '/';
        if (!fs::exists(place / "units") && !fs::exists(place / "fault"))
            jobs.insert(jobs.end(), {(folder / assembly).string(), place.string()});
    }
    if (jobs.empty()) return;
    verbose("giving probes to {}", counted(jobs.size() / 2, "assembly", "assemblies"));
    jobs.insert(jobs.begin(), {unpack_part("Rewriter", parts).string(), probe, root.string(), names});
    const Finished done = run_to_end(sdk.command(std::move(jobs), folder), std::chrono::minutes(10));
    if (done.exit_code != 0) throw Error("its assemblies cannot be read: " + excerpt(lines_of(done.output)));
}

}  // namespace testtape::dotnet
