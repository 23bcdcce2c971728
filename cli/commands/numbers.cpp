#include "cli/commands/numbers.hpp"

#include <fmt/format.h>

#include <charconv>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape::cli {

std::size_t whole_number(std::string_view flag, const std::string& text, std::int64_t least,
                         std::int64_t most) {
    const auto number = parse_integer(text);
    if (number < least || number > most)
        throw Error(
            fmt::format("{} takes a whole number from {} to {}, and not {}", flag, least, most, text));
    return static_cast<std::size_t>(*number);
}

Ticks timeout_in(const std::string& text) {
    constexpr double week = 604'800;
    double seconds = -1;
    const bool whole =
        std::from_chars(text.data(), text.data() + text.size(), seconds).ptr == text.data() + text.size();
    if (whole && seconds >= 0 && seconds <= week)
        return std::chrono::ceil<Ticks>(std::chrono::duration<double>(seconds));
    throw Error(fmt::format("--timeout takes seconds, up to a week, or 0 for none; and not {}", text));
}

}  // namespace testtape::cli
