#include "engine/generations/manifest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <set>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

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

ListedFile listing_of(const fs::path& file, const fs::path& relative, FileKind kind) {
    const fs::file_status status = fs::status(file);
    if (!fs::is_regular_file(status)) {
        const auto why = fs::exists(status) ? std::errc::not_supported : std::errc::no_such_file_or_directory;
        throw fs::filesystem_error("read", file, std::make_error_code(why));
    }
    return {relative, kind, (status.permissions() & fs::perms::owner_exec) != fs::perms::none,
            digest_of(file)};
}

[[noreturn]] void refuse_plan(const Plan& plan, const fs::path& relative, std::string_view why) {
    throw Error(fmt::format("{}: cannot be staged: '{}' {}", plan.source.string(),
                            printable(relative.string()), why));
}

fs::path place_inside(const Plan& plan, const fs::path& relative) {
    fs::path normal = relative.lexically_normal();
    if (normal.has_root_path() || !normal.has_filename() || normal == "." || *normal.begin() == "..") {
        refuse_plan(plan, relative, "is no path of a file inside the generation");
    }
    return normal;
}

}  // namespace

std::vector<fs::path> Manifest::index_of(FileKind kind) const {
    std::vector<fs::path> index;
    for (const ListedFile& file : files) {
        if (file.kind == kind) index.push_back(file.relative);
    }
    return index;
}

std::string name_for(std::string_view text) {
    return fmt::format("{:016x}", XXH3_128bits(text.data(), text.size()).low64);
}

Manifest manifest_of(const Plan& plan) {
    Manifest manifest{.framework = plan.framework, .entry = place_inside(plan, plan.entry)};
    for (const PlannedFile& file : plan.files) {
        manifest.files.push_back(listing_of(file.source, place_inside(plan, file.relative), file.kind));
    }
    std::ranges::sort(manifest.files, {}, &ListedFile::relative);
    const auto twice = std::ranges::adjacent_find(manifest.files, {}, &ListedFile::relative);
    if (twice != manifest.files.end()) refuse_plan(plan, twice->relative, "is planned twice");
    if (!std::ranges::binary_search(manifest.files, manifest.entry, {}, &ListedFile::relative)) {
        refuse_plan(plan, plan.entry, "is not among its files");
    }
    manifest.hash = name_for(text_of(manifest));
    return manifest;
}

std::string hash_of(const Plan& plan) {
    try {
        return manifest_of(plan).hash;
    } catch (const fs::filesystem_error& error) {
        throw Error(fmt::format("{}: cannot be read: {}", error.path1().string(), error.code().message()));
    }
}

std::string text_of(const Manifest& manifest) {
    std::string text = fmt::format("testtape generation 1\nframework {:?}\nentry {:?}\n", manifest.framework,
                                   manifest.entry.generic_string());
    for (const auto& [kind, heading] : {std::pair{FileKind::managed, "[managed]\n"},
                                        {FileKind::native, "[native]\n"},
                                        {FileKind::other, "[other]\n"}}) {
        text += heading;
        for (const ListedFile& file : manifest.files) {
            if (file.kind != kind) continue;
            text += fmt::format("{} {} {:?}\n", file.digest, file.executable ? 'x' : '-',
                                file.relative.generic_string());
        }
    }
    return text;
}

bool has_files(const fs::path& folder, const Manifest& manifest) {
    try {
        return std::ranges::all_of(manifest.files, [&](const ListedFile& file) {
            const fs::path path = folder / file.relative;
            return !fs::is_symlink(path) && listing_of(path, file.relative, file.kind) == file;
        });
    } catch (const fs::filesystem_error&) {
        return false;
    }
}

void sweep(const fs::path& folder, const Manifest& manifest) {
    std::set<fs::path> listed;
    for (const ListedFile& file : manifest.files) {
        for (fs::path part = file.relative; !part.empty();) {
            listed.insert(folder / part);
            part = part.parent_path();
        }
    }
    std::vector<fs::path> added;
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        if (listed.contains(entry->path()) && !entry->is_symlink()) continue;
        added.push_back(entry->path());
        entry.disable_recursion_pending();
    }
    for (const fs::path& path : added) fs::remove_all(path);
}

}  // namespace testtape::generations
