#pragma once

#include <string>
#include <string_view>

#include "schemas/keys.hpp"

// Looks up what schemas/ declares, in any letter case.

namespace testtape::redaction {

/// Null if there is none.
const keys::Key* declared(keys::Kind kind, std::string_view name, std::string_view group = {});

bool is_declared_word(std::string_view word);

/// With `other` in place of each word that is not declared.
std::string declared_words(std::string_view text);

}  // namespace testtape::redaction
