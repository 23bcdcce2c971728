#include "live/dotnet/record/workspace.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <random>
#include <sstream>
#include <system_error>

#include "engine/contracts/error.hpp"
#include "engine/secrets/secrets.hpp"
#include "engine/support/escapes.hpp"
#include "engine/support/slices.hpp"
#include "live/os/system.hpp"

namespace testtape::dotnet {

namespace fs = std::filesystem;

std::optional<Note> Note::parse(std::string_view line) {
    std::istringstream fields{std::string(line)};
    Note note{};
    char kind = 0;
    if (!(fields >> kind >> note.mark.inode >> note.mark.size >> note.time)) return std::nullopt;
    note.kind = static_cast<Kind>(kind);
    std::getline(fields.ignore(), note.text);
    return note;
}

bool Workspace::wants_dumps() const { return fs::exists(dump_settings()); }

void Workspace::add(const Note& note) const {
    append_to(notes(), fmt::format("{} {} {} {} {}\n", static_cast<char>(note.kind), note.mark.inode,
                                   note.mark.size, note.time, note.text));
}

fs::path Workspace::store(std::string_view extension, std::string_view bytes) const {
    std::random_device random;
    fs::path file = root_ / fmt::format("{:08x}{:08x}{}", random(), random(), extension);
    append_to(file, bytes);
    return file;
}

void pass_on_secrets(const Workspace& workspace) {
    const auto encoded = [](std::string_view text) {
        std::string code;
        for (const char byte : text) code += percent_encoded(byte);
        return code;
    };
    for (const auto& [name, value] : secrets::known().all())
        workspace.add({Note::Kind::secret, encoded(name) + "=" + encoded(value)});
}

void learn_secret(std::string_view note) {
    secrets::known().add(percent_decoded(before(note, "=")), percent_decoded(after(note, "=")));
}

void append_to(const fs::path& file, std::string_view bytes) {
    const File stream = os::open(file, os::Open::append);
    if (!stream || std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size() ||
        std::fflush(stream.get()) != 0) {
        throw Error(
            fmt::format("{}: cannot be written: {}", file.string(), std::generic_category().message(errno)));
    }
}

bool has_room(fs::path folder) {
    constexpr std::uintmax_t needed = std::uintmax_t{64} << 20U;
    std::error_code error;
    while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
    const fs::space_info space = fs::space(folder, error);
    return !error && space.available >= needed && may_write_in(folder);
}

}  // namespace testtape::dotnet
