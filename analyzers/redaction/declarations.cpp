#include "analyzers/redaction/declarations.hpp"

#include <fmt/format.h>

#include <vector>

#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/text.hpp"

namespace testtape::redaction {
namespace {

std::string index_entry(keys::Kind kind, std::string_view name, std::string_view group) {
    return fmt::format("{}\n{}\n{}", static_cast<int>(kind), group, upper_cased(name));
}

TextMap<keys::Key> index_of_keys() {
    TextMap<keys::Key> index;
    for (const keys::Key& key : keys::all()) {
        for (const std::string_view name : parts_of(key.names, ' ')) {
            index.emplace(index_entry(keys::Kind::word, name, {}), key);
            for (const std::string_view group : parts_of(key.groups, ' '))
                index.emplace(index_entry(key.kind, name, group), key);
        }
    }
    return index;
}

}  // namespace

const keys::Key* declared(keys::Kind kind, std::string_view name, std::string_view group) {
    static const TextMap<keys::Key> index = index_of_keys();
    const auto found = index.find(index_entry(kind, name, group));
    return found != index.end() ? &found->second : nullptr;
}

bool is_declared_word(std::string_view word) {
    return word.empty() || declared(keys::Kind::word, word) != nullptr;
}

std::string declared_words(std::string_view text) {
    if (is_declared_word(text)) return std::string(text);
    std::vector<std::string_view> words = parts_of(text, ' ');
    for (std::string_view& word : words) {
        if (!is_declared_word(word)) word = "other";
    }
    return fmt::to_string(fmt::join(words, " "));
}

}  // namespace testtape::redaction
