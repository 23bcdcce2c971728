#include "live/dotnet/staging.hpp"

#include <fmt/format.h>

#include "live/os/disk.hpp"
#include "live/os/interrupt.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

void copy_folder(const fs::path& from, const fs::path& to, const fs::path& root) {
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
        throw_if_interrupted();
        const fs::path name = entry.path().filename();
        std::error_code ignored;
        if (entry.is_regular_file(ignored)) {
            fs::copy_file(entry.path(), to / name);
        } else if (!entry.is_directory(ignored) || fs::equivalent(entry.path(), root) ||
                   (to == root && (name == "Dump" || name == "TestResults"))) {
            continue;
        } else if (!entry.is_symlink() || !os::link_to_folder(fs::canonical(entry.path()), to / name)) {
            fs::create_directory(to / name);
            copy_folder(entry.path(), to / name, root);
        }
    }
}

}  // namespace

fs::path stage(const fs::path& assembly, const fs::path& folder) {
    try {
        copy_folder(assembly.parent_path(), folder, folder);
    } catch (const fs::filesystem_error& error) {
        throw Error(fmt::format("{}: cannot be copied to a temporary folder: {}", error.path1().string(),
                                error.code().message()));
    }
    return folder / assembly.filename();
}

}  // namespace testtape::dotnet
