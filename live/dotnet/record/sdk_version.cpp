#include "live/dotnet/record/sdk_version.hpp"

#include <cstdint>

#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"
#include "live/os/dotnet.hpp"
#include "live/os/system.hpp"
#include "replay/nunit/releases.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

// The interface of hostfxr, the library with which `dotnet` itself picks an SDK.
using HostText = const fs::path::value_type*;
using Answer = void (*)(std::int32_t key, HostText value);
using Resolve = std::int32_t(HostText root, HostText folder, std::int32_t flags, Answer answer);
using SetErrorWriter = void*(void (*)(HostText message));
constexpr std::int32_t resolved_folder_key = 0;

fs::path resolved_folder;

fs::path newest_resolver(const fs::path& root) {
    const auto version_of = [](const fs::path& folder) {
        return nunit::Version::parse(before(folder.filename().string(), "-"));
    };
    fs::path newest;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(root / "host" / "fxr", ignored)) {
        if (version_of(entry.path()) > version_of(newest)) newest = entry.path();
    }
    return newest;
}

}  // namespace

std::string sdk_version(const fs::path& dotnet) try {
    std::error_code ignored;
    const fs::path root = fs::canonical(dotnet, ignored).parent_path();
    const fs::path resolver = root.empty() ? root : newest_resolver(root);
    if (resolver.empty()) return {};
    const fs::path library = resolver / os::dotnet_resolver();
    const auto resolve = function_in_library<Resolve>(library, "hostfxr_resolve_sdk2");
    const auto set_writer = function_in_library<SetErrorWriter>(library, "hostfxr_set_error_writer");
    set_writer([](HostText /*message*/) {});
    resolved_folder.clear();
    resolve(root.c_str(), fs::current_path().c_str(), 0, [](std::int32_t key, HostText value) {
        if (key == resolved_folder_key) resolved_folder = value;
    });
    return resolved_folder.filename().string();
} catch (const Error&) {
    return {};
}

}  // namespace testtape::dotnet
