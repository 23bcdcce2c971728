#include "recorder/input/lines.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/text.hpp"
#include "recorder/input/text_stream.hpp"

namespace testtape {
namespace {

File opened(const std::filesystem::path& path) {
    verbose("reading {}", path.string());
    File file(std::fopen(path.string().c_str(), "rb"));
    if (!file) throw Error("cannot be opened: " + std::generic_category().message(errno));
    return file;
}

auto read_as_text(std::FILE* file, const auto& read) {
    FileStream stream(file);
    Cursor bytes(stream);
    TextStream decoded(bytes);
    Cursor text(decoded);
    return read(text);
}

}  // namespace

std::string text_of_file(const std::filesystem::path& path) {
    return read_as_text(opened(path).get(), [](Cursor& text) { return std::string(text.rest()); });
}

std::vector<std::string> read_lines(const std::string& path) try {
    return read_as_text(path == "-" ? stdin : opened(path).get(), [](Cursor& text) {
        std::vector<std::string> lines;
        for (text.skip_blanks(); !text.at_end(); text.skip_blanks())
            lines.emplace_back(trim(text.take(text.find("\n"))));
        return lines;
    });
} catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
}

}  // namespace testtape
