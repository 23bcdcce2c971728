#include "recorder/dotnet/run/generation_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "engine/contracts/error.hpp"
#include "recorder/dotnet/metadata/portable_executable.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

generations::FileKind kind_of_file(const fs::path& file) {
    constexpr std::array<std::string_view, 4> native_starts = {"MZ\x90", "\177ELF", "\xCF\xFA\xED\xFE",
                                                               "\xCA\xFE\xBA\xBE"};
    std::array<char, 4096> block{};
    std::ifstream stream(file, std::ios::binary);
    stream.read(block.data(), block.size());
    const std::string_view start(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (metadata::is_managed(start)) return generations::FileKind::managed;
    const bool is_native =
        std::ranges::any_of(native_starts, [&](std::string_view magic) { return start.starts_with(magic); });
    return is_native ? generations::FileKind::native : generations::FileKind::other;
}

bool is_left_by_runs(const fs::path& relative) {
    return relative == "Dump" || relative == "TestResults" || relative == "nunit_random_seed.tmp" ||
           relative.filename() == ".testtape";
}

/// Links are followed, unless they lead back to one of the folders being listed, or above.
void plan_folder(const fs::path& relative, std::vector<fs::path>& open_folders, generations::Plan& plan) {
    for (const fs::directory_entry& entry : fs::directory_iterator(open_folders.back())) {
        const fs::path inside = relative / entry.path().filename();
        if (is_left_by_runs(inside)) continue;
        std::error_code ignored;
        if (entry.is_regular_file(ignored))
            plan.files.push_back({entry.path(), inside, kind_of_file(entry.path())});
        if (!entry.is_directory(ignored)) continue;
        const fs::path folder = fs::canonical(entry.path());
        const auto lies_in_it = [&](const fs::path& open) {
            return std::ranges::mismatch(folder, open).in1 == folder.end();
        };
        if (std::ranges::any_of(open_folders, lies_in_it)) continue;
        open_folders.push_back(folder);
        plan_folder(inside, open_folders, plan);
        open_folders.pop_back();
    }
}

std::string framework_in_folder(const fs::path& folder) {
    for (const auto& [file, framework] :
         {std::pair{"nunit.framework.dll", "nunit"},
          {"xunit.core.dll", "xunit"},
          {"xunit.v3.core.dll", "xunit"},
          {"MSTest.TestFramework.dll", "mstest"},
          {"Microsoft.VisualStudio.TestPlatform.TestFramework.dll", "mstest"}}) {
        if (fs::exists(folder / file)) return framework;
    }
    return "dotnet";
}

}  // namespace

generations::Plan plan_for(const fs::path& assembly) {
    try {
        if (!fs::is_regular_file(assembly))
            throw Error(fmt::format("{}: there is no such file", assembly.string()));
        std::vector<fs::path> open_folders = {fs::canonical(fs::absolute(assembly).parent_path())};
        generations::Plan plan{framework_in_folder(open_folders.front()), assembly, assembly.filename()};
        plan_folder({}, open_folders, plan);
        return plan;
    } catch (const fs::filesystem_error& error) {
        throw Error(fmt::format("{}: cannot be read: {}", error.path1().string(), error.code().message()));
    }
}

}  // namespace testtape::dotnet
