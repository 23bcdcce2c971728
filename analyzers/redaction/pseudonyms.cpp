#include "analyzers/redaction/pseudonyms.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "analyzers/redaction/words.hpp"

namespace testtape::redaction {
namespace {

std::size_t width_for(std::size_t count, std::size_t choices, std::size_t least) {
    std::size_t width = least;
    while (std::pow(choices, width) < static_cast<double>(count)) ++width;
    return width;
}

/// Lower case, upper case or a capital first, as in the piece.
std::size_t casing_like(std::string_view piece, std::size_t all_capitals) {
    const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
    if (is_lower(piece.front())) return 0;
    return piece.size() > 1 && is_ascii(piece.front()) && std::ranges::none_of(piece, is_lower) ? all_capitals
                                                                                                : 1;
}

}  // namespace

Pseudonyms::Pseudonyms(const std::vector<std::string_view>& pieces, std::size_t taken,
                       std::function<bool(std::string_view)> is_taken)
    : is_taken_(std::move(is_taken)) {
    TextMap<std::size_t> spellings;
    std::size_t most_spellings = 0;
    std::size_t numbers = 0;
    for (const std::string_view piece : std::unordered_set(pieces.begin(), pieces.end())) {
        if (is_digit(piece.front())) {
            ++numbers;
        } else {
            most_spellings = std::max(most_spellings, ++spellings[folded(piece)]);
        }
    }
    digits_.width = width_for(numbers + taken, digits_.alphabet.size(), digits_.width);
    letters_.width = std::max(width_for(spellings.size() + taken, letters_.alphabet.size(), letters_.width),
                              width_for(most_spellings, 2, 1) - 1);
}

std::string Pseudonyms::next_stem(Series& series) const {
    std::string stem(series.width + 1, series.first);
    do {
        std::size_t number = series.next++;
        for (std::size_t at = series.width; at > 0; --at, number /= series.alphabet.size())
            stem[at] = series.alphabet[number % series.alphabet.size()];
    } while (is_taken_(stem));
    return stem;
}

const std::string& Pseudonyms::of(std::string_view piece) {
    if (const auto known = given_.find(piece); known != given_.end()) return known->second;
    const bool number = is_digit(piece.front());
    Stem& stem = stems_[folded(piece)];
    if (stem.text.empty()) stem.text = next_stem(number ? digits_ : letters_);
    std::string text = stem.text;
    if (!number) {
        const std::size_t casings = std::size_t{1} << text.size();
        std::size_t casing = casing_like(piece, casings - 1);
        while (stem.casings.size() < casings && std::ranges::count(stem.casings, casing) > 0)
            casing = (casing + 1) % casings;
        stem.casings.push_back(casing);
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (((casing >> at) & 1U) == 0) text[at] = static_cast<char>(text[at] - 'A' + 'a');
        }
    }
    return given_.emplace(piece, std::move(text)).first->second;
}

}  // namespace testtape::redaction
