#include "live/dotnet/record/dump_claim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "engine/support/files.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "live/dotnet/dumps.hpp"
#include "live/os/temporary_folder.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

// The first line of a claim is the workspace. These may follow it.
constexpr std::string_view spoilt_line = "spoilt";
constexpr std::string_view rights_line = "rights ";

std::vector<std::string> lines_of_claim(const fs::path& file) {
    std::vector<std::string> lines;
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

void add_to_claim(const fs::path& file, std::string_view line) {
    std::ofstream(file, std::ios::app) << line << '\n';
}

}  // namespace

DumpClaim::DumpClaim(const fs::path& assembly, const Workspace& workspace)
    : dump_(Dump::file_of(assembly, Dump::Kind::execution)),
      file_(dump_.parent_path() / fmt::format(".{}.testtape", assembly.filename().string())),
      workspace_(workspace.root()) {}

bool DumpClaim::take() const {
    std::error_code error;
    if (const auto lines = lines_of_claim(file_); !lines.empty()) {
        if (lines.front() == workspace_) return true;
        if (is_in_use(lines.front())) return false;
        fs::remove(file_, error);
    }
    fs::create_directory(dump_.parent_path(), error);
    const File stream = os::open(file_, os::Open::make);
    // Where no claim can be written, no dump can.
    if (!stream) return !fs::exists(file_, error);
    abandon_with(workspace_, file_);
    return std::fputs((workspace_.string() + "\n").c_str(), stream.get()) >= 0;
}

void DumpClaim::hide() const {
    if (!is_ours()) return;
    const fs::path folder = dump_.parent_path();
    abandon_with(workspace_, dump_);
    abandon_with(workspace_, folder);
    std::error_code error;
    const fs::perms rights = fs::status(folder, error).permissions();
    const fs::perms of_others = fs::perms::group_all | fs::perms::others_all;
    if (error || (rights & of_others) == fs::perms::none) return;
    add_to_claim(file_, fmt::format("{}{}", rights_line, static_cast<int>(rights)));
    fs::permissions(folder, rights & ~of_others, error);
}

void DumpClaim::spoil() const {
    std::error_code ignored;
    if (fs::exists(file_, ignored)) add_to_claim(file_, spoilt_line);
}

bool DumpClaim::is_ours() const {
    const auto lines = lines_of_claim(file_);
    return !lines.empty() && lines.front() == workspace_;
}

bool DumpClaim::is_whole() const { return std::ranges::count(lines_of_claim(file_), spoilt_line) == 0; }

void DumpClaim::release() const {
    std::error_code ignored;
    if (is_ours()) {
        for (const std::string& line : lines_of_claim(file_)) {
            if (const auto rights = parse_integer(after(line, rights_line)))
                fs::permissions(dump_.parent_path(), static_cast<fs::perms>(*rights), ignored);
        }
        fs::remove(file_, ignored);
    }
    if (fs::is_directory(dump_.parent_path(), ignored) && !os::is_symlink(dump_.parent_path(), ignored))
        fs::remove(dump_.parent_path(), ignored);
}

}  // namespace testtape::dotnet
