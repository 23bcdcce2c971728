#include "analyzers/export/locations.hpp"

#include <algorithm>

#include "analyzers/export/markup.hpp"
#include "engine/support/text.hpp"

namespace testtape::exports {
namespace {

/// `digits` may go on with anything.
std::optional<Location> location_at(std::string_view file, std::string_view digits) {
    std::uint32_t line = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), line);
    if (line == 0 || !contains(file_name(file), ".")) return std::nullopt;
    return Location{file, line};
}

/// `at Shop.Cart.Add(Int32 n) in /src/Cart.cs:line 7`, whose words may be in any language.
std::optional<Location> managed_frame(std::string_view line) {
    const std::size_t call_end = line.find(") ");
    const std::size_t colon = line.rfind(':');
    if (call_end == npos || colon == npos) return std::nullopt;
    const std::size_t path = line.find(' ', call_end + 2);
    const std::size_t number = line.find(' ', colon);
    if (path >= colon || number == npos || number == colon + 1) return std::nullopt;
    return location_at(line.substr(path + 1, colon - path - 1), line.substr(number + 1));
}

/// `File "cart.py", line 7, in add`, or `cart.py:7: in add`.
std::optional<Location> script_frame(std::string_view line) {
    constexpr std::string_view before = "File \"";
    constexpr std::string_view between = "\", line ";
    if (const std::size_t end = line.find(between); line.starts_with(before) && end != npos)
        return location_at(line.substr(before.size(), end - before.size()),
                           line.substr(end + between.size()));
    const std::string_view word = line.substr(0, line.find(' '));
    if (!word.ends_with(':')) return std::nullopt;
    const std::size_t colon = word.substr(0, word.size() - 1).rfind(':');
    return colon == npos ? std::nullopt : location_at(word.substr(0, colon), word.substr(colon + 1));
}

}  // namespace

std::vector<Location> locations_of(const Row& row, const Attempt& attempt) {
    std::vector<Location> locations;
    if (row.step != nullptr) locations.push_back({row.step->file, row.step->line});
    std::vector<Location> outermost_first;
    for (const std::string_view line : every_line_of(attempt.stack_trace)) {
        if (const auto scripted = script_frame(trim(line))) {
            // An environment of packages is often inside the project's folder.
            if (!contains(scripted->file, "site-packages")) outermost_first.push_back(*scripted);
        } else if (const auto managed = managed_frame(trim(line))) {
            locations.push_back(*managed);
        }
    }
    locations.insert(locations.end(), outermost_first.rbegin(), outermost_first.rend());
    if (!row.declared.file.empty()) locations.push_back(row.declared);
    return locations;
}

}  // namespace testtape::exports
