#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/text.hpp"

namespace testtape::redaction {

/// Stand-ins for the pieces of names: `Qaab` for letters, and `901` for digits.
///
/// They are numbered by first use, so one says nothing about its piece. All of a kind are equally long, and
/// their first character occurs nowhere else in them, so one is found in a name only where it was put. Pieces
/// that differ in letter case alone get stand-ins that do.
class Pseudonyms {
public:
    /// `pieces` are all that will be asked for. No stand-in is a word for which `is_taken` holds, of which
    /// there are at most `taken`; it is given the word in upper case.
    Pseudonyms(const std::vector<std::string_view>& pieces, std::size_t taken,
               std::function<bool(std::string_view)> is_taken);

    const std::string& of(std::string_view piece);

    [[nodiscard]] std::size_t used() const { return stems_.size(); }

private:
    struct Series {
        char first;
        std::string_view alphabet;
        std::size_t width;  ///< Without the first character.
        std::size_t next = 0;
    };

    struct Stem {
        std::string text;
        std::vector<std::size_t> casings;  ///< In use. Each has a bit for each capital.
    };

    std::string next_stem(Series& series) const;

    std::function<bool(std::string_view)> is_taken_;
    Series letters_{'Q', "ABCDEFGHIJKLMNOPRSTUVWXYZ", 3};
    Series digits_{'9', "012345678", 2};
    TextMap<Stem> stems_;
    TextMap<std::string> given_;
};

}  // namespace testtape::redaction
