#include "live/generations/listing.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include "engine/support/paths.hpp"
#include "live/os/disk.hpp"

namespace testtape::generations {
namespace {

namespace fs = std::filesystem;

std::string digest_of(const fs::path& file) {
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    if (!state) throw std::bad_alloc();
    XXH3_128bits_reset(state.get());
    std::ifstream stream(file, std::ios::binary);
    std::array<char, std::size_t{64} * 1024> block;
    while (stream) {
        stream.read(block.data(), block.size());
        XXH3_128bits_update(state.get(), block.data(), static_cast<std::size_t>(stream.gcount()));
    }
    if (!stream.eof()) throw fs::filesystem_error("read", file, {errno, std::generic_category()});
    const XXH128_hash_t digest = XXH3_128bits_digest(state.get());
    return fmt::format("{:016x}{:016x}", digest.high64, digest.low64);
}

void list_folder(const Plan& plan, const fs::path& relative, std::vector<fs::path>& open_folders,
                 Listing& listing) {
    for (const fs::directory_entry& entry : fs::directory_iterator(open_folders.back())) {
        const fs::path inside = relative / entry.path().filename();
        if (inside.filename().string().starts_with(own_prefix) || plan.is_left_by_runs(inside)) continue;
        std::error_code ignored;
        if (entry.is_regular_file(ignored)) listing.files.emplace(inside, Stamp::of(entry.path()));
        if (!entry.is_directory(ignored)) continue;
        const fs::path folder = os::canonical(entry.path());
        const auto lies_in_it = [&](const fs::path& open) { return lies_in(open, folder); };
        if (std::ranges::any_of(open_folders, lies_in_it)) continue;
        listing.folders.push_back(inside);
        open_folders.push_back(folder);
        list_folder(plan, inside, open_folders, listing);
        open_folders.pop_back();
    }
}

}  // namespace

Stamp Stamp::of(const fs::path& file) { return {fs::file_size(file), os::last_write_time(file)}; }

Listing listing_of(const Plan& plan) {
    Listing listing;
    std::vector<fs::path> open_folders = {os::canonical(plan.folder)};
    list_folder(plan, {}, open_folders, listing);
    return listing;
}

std::string hash_of(const fs::path& folder, const std::vector<fs::path>& files) {
    std::string text;
    for (const fs::path& file : files) {
        const bool executable =
            (fs::status(folder / file).permissions() & fs::perms::owner_exec) != fs::perms::none;
        text += fmt::format("{} {} {:?}\n", digest_of(folder / file), executable, file.generic_string());
    }
    return fmt::format("{:016x}", XXH3_128bits(text.data(), text.size()).low64);
}

}  // namespace testtape::generations
