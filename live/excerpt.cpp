#include "live/excerpt.hpp"

#include <fmt/format.h>

#include <set>

#include "engine/support/text.hpp"

namespace testtape {

std::string excerpt(std::span<const std::string> messages) {
    constexpr std::size_t most_shown = 5;
    constexpr std::size_t longest = 600;
    std::set<std::string> distinct;
    std::vector<std::string> shown;
    for (const std::string& message : messages) {
        std::vector<std::string> lines = lines_of(message);
        std::erase_if(lines, [](const std::string& line) { return line.starts_with("at "); });
        const std::string text = shortened(fmt::format("{}", fmt::join(lines, " ")), longest);
        if (!text.empty() && distinct.insert(text).second && shown.size() < most_shown) shown.push_back(text);
    }
    if (distinct.size() > shown.size())
        shown.push_back(fmt::format("and {} more", distinct.size() - shown.size()));
    return fmt::format("{}", fmt::join(shown, " | "));
}

}  // namespace testtape
