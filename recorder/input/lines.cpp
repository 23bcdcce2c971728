#include "recorder/input/lines.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "recorder/input/text_stream.hpp"

namespace testtape {

std::vector<std::string> read_lines(const std::string& path) try {
    const File file(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"));
    if (!file && path != "-") throw Error("cannot be opened: " + std::generic_category().message(errno));
    FileStream stream(file ? file.get() : stdin);
    Cursor bytes(stream);
    TextStream decoded(bytes);
    Cursor text(decoded);
    std::vector<std::string> lines;
    for (text.skip_blanks(); !text.at_end(); text.skip_blanks())
        lines.emplace_back(trim(text.take(text.find("\n"))));
    return lines;
} catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
}

}  // namespace testtape
