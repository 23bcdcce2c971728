#include "analyzers/redaction/secrets.hpp"

#include <algorithm>
#include <iterator>

namespace testtape::redaction {
namespace {

constexpr std::size_t shortest_secret = 3;
constexpr std::size_t shortest_inside_word = 5;
constexpr std::size_t telling_start = 20;

std::string spelling_of(std::string_view text) {
    std::string spelling = folded(text);
    std::erase_if(spelling, [](char c) { return !is_word_byte(c); });
    return spelling;
}

bool stands_alone(std::string_view text, Word stretch) {
    return (stretch.begin == 0 || !is_word_byte(text[stretch.begin - 1])) &&
           (stretch.end == text.size() || !is_word_byte(text[stretch.end]));
}

/// How much of the start of `text` spells a secret, or a telling start of one.
std::size_t longest_match(std::string_view text, const std::set<std::string, std::less<>>& secrets) {
    const auto shared_with = [&](const std::string& secret) {
        return static_cast<std::size_t>(std::ranges::mismatch(secret, text).in1 - secret.begin());
    };
    // In sorted order, a neighbour has the most in common with it.
    const auto next = secrets.lower_bound(text);
    std::size_t size = std::max(next != secrets.end() ? shared_with(*next) : 0,
                                next != secrets.begin() ? shared_with(*std::prev(next)) : 0);
    while (size > 0 && size < telling_start && !secrets.contains(text.substr(0, size))) --size;
    return size;
}

}  // namespace

void Secrets::add(std::string_view secret) {
    const std::string spelling = spelling_of(secret);
    if (spelling.size() < shortest_secret || spelling == "TRUE" || spelling == "FALSE") return;
    by_start_[spelling.substr(0, shortest_secret)].insert(spelling);
}

std::vector<Word> Secrets::found_in(std::string_view text) const {
    std::vector<Word> found;
    if (by_start_.empty()) return found;
    const std::string spelling = spelling_of(text);
    std::vector<std::size_t> places;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (is_word_byte(text[at])) places.push_back(at);
    }
    for (std::size_t at = 0; at < spelling.size(); ++at) {
        const std::string_view rest = std::string_view(spelling).substr(at);
        const auto alike = by_start_.find(rest.substr(0, shortest_secret));
        if (alike == by_start_.end()) continue;
        const std::size_t same = longest_match(rest, alike->second);
        if (same == 0) continue;
        const Word stretch{places[at], places[at + same - 1] + 1};
        if (same >= shortest_inside_word || stands_alone(text, stretch)) found.push_back(stretch);
    }
    return found;
}

}  // namespace testtape::redaction
