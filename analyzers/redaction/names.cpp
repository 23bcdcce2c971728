#include "analyzers/redaction/names.hpp"

#include <algorithm>
#include <set>

#include "analyzers/redaction/words.hpp"

namespace testtape::redaction {

Names::Entry& Names::entry_of(std::string_view word) {
    const auto [place, is_new] = entries_.try_emplace(folded(word));
    if (is_new) {
        place->second.cut_before.resize(word.size() + 1);
        place->second.hidden.resize(word.size());
    }
    return place->second;
}

void Names::note(std::string_view text) {
    if (texts_.contains(text)) return;
    texts_.emplace(text);
    for (const Word word : words_in(text)) {
        if (spellings_.contains(word.in(text))) continue;
        spellings_.emplace(word.in(text), "");
        entry_of(word.in(text));
    }
}

void Names::note_fragment(std::string_view word, bool open_left, bool open_right) {
    if (!open_left && !open_right) return;
    Entry& entry = entry_of(word);
    entry.as_start |= open_right;
    entry.as_end |= open_left;
    entry.as_middle |= open_left && open_right;
    fragments_.emplace(folded(word), &entry);
}

void Names::hide(std::string_view text, const Secrets& secrets) {
    const auto stretches = secrets.found_in(text);
    if (stretches.empty()) return;
    std::vector<bool> secret(text.size());
    for (const Word stretch : stretches) {
        for (std::size_t at = stretch.begin; at < stretch.end; ++at) secret[at] = true;
    }
    for (const Word word : words_in(text)) {
        Entry& entry = entry_of(word.in(text));
        for (std::size_t at = word.begin; at < word.end; ++at) {
            if (secret[at]) entry.hidden[at - word.begin] = true;
        }
    }
}

std::vector<Names::Occurrence> Names::find_fragments() {
    std::set<std::size_t> sizes;
    for (const auto& [fragment, entry] : fragments_) sizes.insert(fragment.size());
    std::vector<Occurrence> found;
    for (auto& [word, entry] : entries_) {
        for (const std::size_t size : sizes) {
            for (std::size_t at = 0; size < word.size() && at + size <= word.size(); ++at) {
                const auto known = fragments_.find(std::string_view(word).substr(at, size));
                if (known == fragments_.end()) continue;
                Entry* fragment = known->second;
                if (fragment->as_middle || (at == 0 && fragment->as_start) ||
                    (at + size == word.size() && fragment->as_end))
                    found.push_back({fragment, &entry, at});
            }
        }
    }
    return found;
}

/// Gives a fragment and the part of a word that it matches each other's flags. False if they had the same.
bool Names::align(const Occurrence& occurrence) {
    const auto [fragment, word, start] = occurrence;
    bool changed = false;
    const auto share = [&changed](std::vector<bool>::reference a, std::vector<bool>::reference b) {
        if (a == b) return;
        a = true;
        b = true;
        changed = true;
    };
    for (std::size_t at = 0; at < fragment->hidden.size(); ++at) {
        share(fragment->hidden[at], word->hidden[start + at]);
        if (at > 0) share(fragment->cut_before[at], word->cut_before[start + at]);
    }
    return changed;
}

/// Calls `take` with each piece, and whether it is to be replaced.
template <class Take>
void Names::for_pieces(std::string_view word, const Take& take) {
    const Entry& entry = entry_of(word);
    std::size_t begin = 0;
    for (std::size_t at = 1; at <= word.size(); ++at) {
        if (at < word.size() && !entry.cut_before[at] && entry.hidden[at] == entry.hidden[begin]) continue;
        take(word.substr(begin, at - begin), entry.hidden[begin]);
        begin = at;
    }
}

void Names::settle(bool all, const Secrets& secrets) {
    if (all) {
        for (auto& [word, entry] : entries_) entry.hidden.assign(word.size(), true);
    } else {
        for (const std::string& text : texts_) hide(text, secrets);
    }
    const auto occurrences = find_fragments();
    for (const auto& [fragment, word, at] : occurrences) {
        word->cut_before[at] = true;
        word->cut_before[at + fragment->hidden.size()] = true;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (const Occurrence& occurrence : occurrences) changed |= align(occurrence);
    }
    std::vector<std::string_view> pieces;
    for (const auto& [word, renamed] : spellings_) {
        for_pieces(word, [&](std::string_view piece, bool hidden) {
            if (hidden) pieces.push_back(piece);
        });
    }
    const auto could_clash = [](const auto& entry) { return contains("Q9", entry.first.substr(0, 1)); };
    pseudonyms_.emplace(pieces, static_cast<std::size_t>(std::ranges::count_if(entries_, could_clash)),
                        [this](std::string_view word) { return entries_.contains(word); });
}

std::string Names::renamed(std::string_view text) {
    std::string result;
    std::size_t done = 0;
    for (const Word word : words_in(text)) {
        result += text.substr(done, word.begin - done);
        done = word.end;
        const auto known = spellings_.find(word.in(text));
        if (known == spellings_.end()) {
            // Nobody has looked for secrets in it.
            result += is_digit(text[word.begin]) ? '9' : 'Q';
            continue;
        }
        if (std::string& form = known->second; form.empty()) {
            for_pieces(known->first, [&](std::string_view piece, bool hidden) {
                form += hidden ? std::string_view(pseudonyms_->of(piece)) : piece;
            });
        }
        result += known->second;
    }
    return result += text.substr(done);
}

}  // namespace testtape::redaction
