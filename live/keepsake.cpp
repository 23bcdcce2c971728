#include "live/keepsake.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ctime>

#include "engine/secrets/secrets.hpp"
#include "engine/support/log.hpp"
#include "engine/support/slices.hpp"
#include "live/os/file_writing.hpp"
#include "live/os/foreground.hpp"
#include "live/os/system.hpp"
#include "live/snapshot.hpp"

namespace testtape {
namespace {

std::string circumstances() {
    Variables variables = whole_environment();
    for (const char* of_shell : {"_", "OLDPWD", "SHLVL", "COLUMNS", "LINES"}) variables.erase(of_shell);
    Snapshot program;
    program.add_entry(own_program());
    return fmt::format("{} {} {:%F} {}", variables, program.stamps, fmt::localtime(std::time(nullptr)),
                       std::filesystem::current_path().string());
}

}  // namespace

Keepsake::Keepsake(const std::filesystem::path& state, std::string_view shelf, std::string_view subject,
                   std::string_view key)
    : file_(state / shelf / fmt::format("{:016x}", TextHash()(subject))),
      key_(fmt::format("{:016x}", TextHash()(fmt::format("{:?} {:?} {}", subject, key, circumstances())))) {}

std::string Keepsake::seal_of(std::string_view bytes) const {
    return fmt::format("{} {:016x}\n", key_, TextHash()(bytes));
}

std::optional<std::string> Keepsake::take() const {
    std::string bytes = contents_if_any(file_);
    const std::string seal = seal_of(after(bytes, "\n"));
    if (!bytes.starts_with(seal)) return std::nullopt;
    bytes.erase(0, seal.size());
    return bytes;
}

void Keepsake::keep(std::string_view bytes) const try {
    if (secrets::known().masked(std::string(bytes), secrets::Text::logged) != bytes) return drop();
    std::filesystem::create_directories(file_.parent_path());
    write_privately(file_, seal_of(bytes).append(bytes));
} catch (const std::exception& error) {
    verbose("{} cannot be kept: {}", file_.string(), error.what());
}

void Keepsake::drop() const {
    std::error_code ignored;
    std::filesystem::remove(file_, ignored);
}

}  // namespace testtape
