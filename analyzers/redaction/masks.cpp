#include "analyzers/redaction/masks.hpp"

#include <algorithm>

#include "analyzers/redaction/patterns.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "analyzers/redaction/words.hpp"

namespace testtape::redaction {
namespace {

constexpr std::string_view separators = "/\\";

std::size_t number_in(TextMap<std::size_t>& numbers, std::string_view text) {
    const auto known = numbers.find(text);
    return known != numbers.end() ? known->second : numbers.emplace(text, numbers.size() + 1).first->second;
}

bool is_drive(std::string_view text) {
    return text.size() == 2 && is_ascii_letter(text[0]) && text[1] == ':';
}

}  // namespace

bool is_absolute(std::string_view path) {
    if (is_drive(path.substr(0, 2))) path.remove_prefix(2);
    return path.starts_with('/') || path.starts_with('\\');
}

void Masks::settle() {
    names_.settle(ledger_.all_names, secrets_);
    learning_ = false;
}

std::string Masks::name(std::string_view text) {
    if (text.empty()) return {};
    if (!learning_) return names_.renamed(text);
    names_.note(text);
    note_home(text);
    return {};
}

std::string Masks::fragment(std::string_view text) {
    if (learning_) {
        for (const Word word : words_in(text))
            names_.note_fragment(word.in(text), word.begin == 0, word.end == text.size());
    }
    check_against_folders(text);
    return name(text);
}

std::string Masks::pattern(std::string_view text) {
    std::string result;
    for (const PatternPart& part : parts_of_pattern(text)) {
        if (part.notation) {
            result += part.text;
            continue;
        }
        if (learning_) {
            for (const Word word : words_in(part.text))
                names_.note_fragment(word.in(part.text), is_open_before(part.text, word),
                                     is_open_after(part.text, word));
        }
        result += name(part.text);
    }
    check_against_folders(text);
    if (ledger_.all_names && counts_characters(text))
        hazard("a regular expression depends on single characters of the names");
    return result;
}

void Masks::check_against_folders(std::string_view fragment) {
    if (learning_ || fragment.empty()) return;
    const std::string sought = replaced(folded(fragment), "\\", "");
    if (std::ranges::any_of(subject_folders_,
                            [&](const std::string& path) { return contains(path, sought); }))
        hazard("a filter matched the assembly's path, whose folders are replaced");
}

std::string Masks::folders(std::string_view path) {
    if (learning_) {
        note_folders(path);
        return {};
    }
    std::string result;
    while (!path.empty()) {
        const std::string_view folder = path.substr(0, path.find_first_of(separators));
        const bool stays = folder.empty() || folder == "." || folder == ".." || is_target_framework(folder) ||
                           (result.empty() && is_drive(folder));
        result += stays ? std::string(folder) : "d" + std::to_string(number_in(folders_, folded(folder)));
        result += path.substr(folder.size(), 1);
        path.remove_prefix(std::min(path.size(), folder.size() + 1));
    }
    return result;
}

std::string Masks::path(std::string_view text) {
    const std::string_view last = file_name(text);
    const std::string_view above = text.substr(0, text.size() - last.size());
    if (learning_ && !above.empty()) subject_folders_.insert(replaced(folded(above), "\\", ""));
    std::string result = folders(above);
    return result += name(last);
}

std::string Masks::file(std::string_view name) {
    return learning_ ? "" : "f" + std::to_string(number_in(files_, name));
}

std::string Masks::id(std::string_view text) {
    constexpr std::size_t longest_count = 12;
    if (learning_) return {};
    if (text.size() <= longest_count && text.find_first_not_of("0123456789-.") == npos)
        return std::string(text);
    return "t" + std::to_string(number_in(ids_, text));
}

std::size_t Masks::serial(std::string_view text) { return number_in(serials_, text); }

void Masks::secret(std::string_view text) {
    if (!learning_) return;
    secrets_.add(text);
    note_folders(text);
}

/// One folder alone is often named after the project, as its namespace is. Two in a row are a path.
void Masks::note_folders(std::string_view path) {
    if (!is_absolute(path)) return;
    note_home(path);
    std::size_t depth = 0;
    for (std::size_t at = path.find_first_not_of(separators); at != npos;
         at = path.find_first_not_of(separators, at)) {
        at = path.find_first_of(separators, at);
        if (++depth >= 2) secrets_.add(path.substr(0, at));
    }
}

/// A home folder has its user's name.
void Masks::note_home(std::string_view text) {
    for (const std::string_view homes : {"/home/", "/Users/", "\\Users\\", "\\users\\"}) {
        const std::size_t at = text.find(homes);
        const std::size_t user = at == npos ? npos : text.find_first_not_of(separators, at + homes.size());
        if (user != npos) secrets_.add(text.substr(user, text.find_first_of("/\\\"')", user) - user));
    }
}

void Masks::note_property(std::string_view name) {
    if (learning_) properties_.insert(folded(name));
}

bool Masks::is_filtered_by(std::string_view property) const { return properties_.contains(folded(property)); }

void Masks::note_test(std::string_view name) {
    const std::string_view method = trim(name.substr(0, name.find('(')));
    if (learning_ && !tests_.contains(method)) tests_.emplace(method, true);
}

bool Masks::is_test(std::string_view method) const { return tests_.contains(method); }

void Masks::count(Removal what, std::size_t number) {
    if (!learning_) ledger_.removed.at(static_cast<std::size_t>(what)) += number;
}

void Masks::keep_setting(std::string_view name) {
    if (!learning_) ledger_.settings.emplace(name);
}

void Masks::keep_property(std::string_view name) {
    if (!learning_) ledger_.properties.emplace(name);
}

void Masks::hazard(std::string_view reason) {
    if (!learning_) ledger_.hazards[source_->name].insert(reason);
}

Ledger Masks::ledger() const {
    Ledger ledger = ledger_;
    ledger.folders = folders_.size();
    ledger.files = files_.size();
    ledger.ids = ids_.size();
    ledger.pieces = names_.replaced_pieces();
    return ledger;
}

}  // namespace testtape::redaction
