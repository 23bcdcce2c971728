#pragma once

#include <string_view>
#include <vector>

#include "analyzers/redaction/words.hpp"

// As much of the syntax of regular expressions as it takes to rename in one. It need not be valid.

namespace testtape::redaction {

struct PatternPart {
    std::string_view text;
    bool notation = false;  ///< Its letters and digits are syntax, as in `{2,3}`, `(?i)` and `[a-z]`.
};

/// Together, they are the pattern.
std::vector<PatternPart> parts_of_pattern(std::string_view pattern);

/// Whether a word that the pattern matches may go on before this one, and after it.
bool is_open_before(std::string_view pattern, Word word);
bool is_open_after(std::string_view pattern, Word word);

/// Whether a match may depend on how long a word is, or on a character that the pattern does not spell out.
bool counts_characters(std::string_view pattern);

}  // namespace testtape::redaction
