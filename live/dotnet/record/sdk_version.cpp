#include "live/dotnet/record/sdk_version.hpp"

#include <cstdint>
#include <cstring>

#include "engine/contracts/error.hpp"
#include "live/os/system.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

// The interface of hostfxr, the library with which `dotnet` itself picks an SDK.
using Answer = void (*)(std::int32_t key, const char* value);
using Resolve = std::int32_t(const char* root, const char* folder, std::int32_t flags, Answer answer);
using SetErrorWriter = void*(void (*)(const char* message));
constexpr std::int32_t resolved_folder_key = 0;

thread_local std::string resolved_folder;

fs::path newest_resolver(const fs::path& root) {
    fs::path newest;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(root / "host" / "fxr", ignored)) {
        if (strverscmp(entry.path().c_str(), newest.c_str()) > 0) newest = entry.path();
    }
    return newest;
}

}  // namespace

std::string sdk_version(const fs::path& dotnet) try {
    std::error_code ignored;
    const fs::path root = fs::canonical(dotnet, ignored).parent_path();
    const fs::path resolver = root.empty() ? root : newest_resolver(root);
    if (resolver.empty()) return {};
    const fs::path library = resolver / "libhostfxr.so";
    const auto resolve = function_in_library<Resolve>(library, "hostfxr_resolve_sdk2");
    const auto set_writer = function_in_library<SetErrorWriter>(library, "hostfxr_set_error_writer");
    set_writer([](const char* /*message*/) {});
    resolved_folder.clear();
    resolve(root.c_str(), fs::current_path().c_str(), 0, [](std::int32_t key, const char* value) {
        if (key == resolved_folder_key) resolved_folder = value;
    });
    return fs::path(resolved_folder).filename().string();
} catch (const Error&) {
    return {};
}

}  // namespace testtape::dotnet
