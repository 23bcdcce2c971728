#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/redaction/words.hpp"
#include "engine/support/text.hpp"

namespace testtape::redaction {

/// Texts that must not stay in a name, such as a user's name or a parameter's value. They are found whatever
/// their letter case and punctuation, which escaping changes.
class Secrets {
public:
    /// Passes over what is too short or too common to tell anything.
    void add(std::string_view secret);

    /// The stretches of `text` that spell one. A short one counts only as a word of its own, and of a long
    /// one the start is enough, since frameworks shorten arguments.
    [[nodiscard]] std::vector<Word> found_in(std::string_view text) const;

private:
    TextMap<std::set<std::string, std::less<>>> by_start_;
};

}  // namespace testtape::redaction
