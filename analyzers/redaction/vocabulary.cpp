#include "analyzers/redaction/vocabulary.hpp"

#include <algorithm>
#include <ranges>

#include "analyzers/redaction/words.hpp"
#include "engine/support/text.hpp"

namespace testtape::redaction {
namespace {

bool is_made_of(std::string_view text, std::string_view characters, std::size_t longest) {
    return !text.empty() && text.size() <= longest && text.find_first_not_of(characters) == npos;
}

}  // namespace

bool is_listed(std::string_view word, std::string_view list) {
    while (!list.empty()) {
        const std::size_t size = std::min(list.find(' '), list.size());
        if (size == word.size() && equal_ignoring_case(word, list.substr(0, size))) return true;
        list.remove_prefix(std::min(size + 1, list.size()));
    }
    return false;
}

std::vector<std::string_view> parts_of(std::string_view list, char separator) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(list, separator)) parts.emplace_back(part.begin(), part.end());
    if (parts.empty()) parts.emplace_back();
    return parts;
}

bool is_boolean(std::string_view text) { return is_listed(text, "true false"); }

bool is_number(std::string_view text) {
    constexpr std::size_t longest = 20;
    return is_made_of(text.substr(text.starts_with('-') ? 1 : 0), "0123456789.,/", longest) &&
           std::ranges::count(text, '.') <= 1;
}

bool is_time(std::string_view text) {
    constexpr std::size_t longest = 35;
    return is_made_of(text, "0123456789-+:. TZ", longest) && contains(text, ":");
}

std::string_view version_in(std::string_view text) {
    constexpr std::size_t longest = 20;
    return text.substr(0, std::min(text.find_first_not_of("0123456789."), longest));
}

bool is_target_framework(std::string_view text) {
    const auto is_versioned = [](std::string_view part, std::string_view names) {
        const std::size_t number = std::min(part.find_first_of("0123456789"), part.size());
        return is_listed(part.substr(0, number), names) &&
               version_in(part.substr(number)) == part.substr(number);
    };
    const std::size_t dash = text.find('-');
    const std::string_view runtime = text.substr(0, dash);
    return is_versioned(runtime, "net netcoreapp netstandard") && is_digit(runtime.back()) &&
           (dash == npos ||
            is_versioned(text.substr(dash + 1), "windows android ios macos maccatalyst tvos browser tizen"));
}

std::string phrases_in(std::string_view text, std::string_view phrases) {
    std::string found;
    for (const std::string_view phrase : parts_of(phrases, '|')) {
        if (!phrase.empty() && contains(text, phrase)) found.append(" ").append(phrase);
    }
    return found;
}

}  // namespace testtape::redaction
