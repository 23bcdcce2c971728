#include "cli/outputs.hpp"

#include <fmt/format.h>

#include "engine/contracts/error.hpp"

namespace testtape::cli {

void require_new(const std::filesystem::path& output) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(output, ignored))
        throw Error(
            fmt::format("{}: it exists. Name another file, or add --force to replace it", output.string()));
}

void require_apart(const std::filesystem::path& output, const std::filesystem::path& input) {
    std::error_code ignored;
    if (std::filesystem::equivalent(input, output, ignored))
        throw Error(
            fmt::format("{}: it is an input, and will not be replaced. Name another file", output.string()));
}

}  // namespace testtape::cli
