#include "live/dotnet/parts/parts.hpp"

#include <fmt/format.h>
#include <live/dotnet/shipped.h>
#include <xxhash.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/slices.hpp"
#include "live/os/file_writing.hpp"

namespace testtape::dotnet {

bool has_part(std::string_view part) {
    return std::ranges::any_of(embedded::dotnet_parts,
                               [&](const auto& file) { return before(file.path, "/") == part; });
}

std::string version_of_parts() {
    XXH64_hash_t hash = 0;
    for (const auto& [path, bytes] : embedded::dotnet_parts)
        hash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
    return fmt::format("{:016x}", hash);
}

std::filesystem::path unpack_part(std::string_view part, const std::filesystem::path& folder) {
    if (!has_part(part))
        throw Error(
            "this testtape was built without the .NET SDK, and lacks its .NET parts. Install a package");
    std::error_code ignored;
    std::filesystem::create_directories(folder / part, ignored);
    for (const auto& [path, bytes] : embedded::dotnet_parts) {
        const std::string_view content(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        if (before(path, "/") == part && contents_if_any(folder / path) != content)
            write_atomically(folder / path, content);
    }
    return folder / part / fmt::format("Testtape.{}.dll", part);
}

}  // namespace testtape::dotnet
