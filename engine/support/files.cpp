#include "engine/support/files.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "engine/contracts/error.hpp"

namespace testtape {

std::string contents_of(const std::filesystem::path& file) {
    std::error_code ignored;
    const std::ifstream stream(file, std::ios::binary);
    if (!stream || std::filesystem::is_directory(file, ignored))
        throw Error(fmt::format("{}: cannot be opened as a file", file.string()));
    std::ostringstream bytes;
    bytes << stream.rdbuf();
    return std::move(bytes).str();
}

std::string contents_if_any(const std::filesystem::path& file) try {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) ? contents_of(file) : "";
} catch (const Error&) {
    return {};
}

}  // namespace testtape
