#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "analyzers/redaction/pseudonyms.hpp"
#include "analyzers/redaction/secrets.hpp"
#include "engine/support/text.hpp"

namespace testtape::redaction {

/// Renames texts so that those that were equal stay equal, with or without regard to letter case, and so that
/// a filter's fragment occurs in just the names that it occurred in.
///
/// A word is cut into pieces wherever a fragment starts or ends in it, and a fragment wherever a word that
/// holds it is cut. With the fragments `Water` and `tering`, `WateringTests` is `Wa|ter|ing|Tests`.
///
/// It is shown every text, then settled, and only then asked to rename.
class Names {
public:
    void note(std::string_view text);

    /// A word of a fragment, which may go on in a name at the sides that are open.
    void note_fragment(std::string_view word, bool open_left, bool open_right);

    /// Decides to replace every piece, or only those that spell a secret somewhere.
    void settle(bool all, const Secrets& secrets);

    [[nodiscard]] std::string renamed(std::string_view text);

    /// How many different pieces it has replaced.
    [[nodiscard]] std::size_t replaced_pieces() const { return pseudonyms_ ? pseudonyms_->used() : 0; }

private:
    /// What is known of a word in any letter case. The flags are for each byte.
    struct Entry {
        std::vector<bool> cut_before;
        std::vector<bool> hidden;
        bool as_start = false;  ///< As a fragment, it may be the start of a word,
        bool as_end = false;
        bool as_middle = false;
    };

    struct Occurrence {
        Entry* fragment;
        Entry* word;
        std::size_t at;
    };

    Entry& entry_of(std::string_view word);
    void hide(std::string_view text, const Secrets& secrets);
    std::vector<Occurrence> find_fragments();
    static bool align(const Occurrence& occurrence);
    template <class Take>
    void for_pieces(std::string_view word, const Take& take);

    std::unordered_set<std::string, TextHash, std::equal_to<>> texts_;
    TextMap<Entry> entries_;          ///< By the word in upper case.
    TextMap<std::string> spellings_;  ///< Each word as it is written, and once it is known, its new form.
    TextMap<Entry*> fragments_;
    std::optional<Pseudonyms> pseudonyms_;
};

}  // namespace testtape::redaction
