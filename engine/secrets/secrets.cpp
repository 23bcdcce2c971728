#include "engine/secrets/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "engine/secrets/spellings.hpp"
#include "engine/support/slices.hpp"

namespace testtape::secrets {
namespace {

/// A framework that shortens a value leaves a piece of it. Fewer bytes than these tell too little.
constexpr std::size_t telling_piece = 10;

std::size_t slot_of(char byte) { return static_cast<unsigned char>(byte); }

bool fits(Match match, std::string_view text, std::size_t begin, std::size_t end) {
    if (match == Match::anywhere) return true;
    if (match == Match::never || !starts_token(text, begin) || !ends_token(text, end)) return false;
    return match == Match::token || (begin > 0 && contains("\"'([,-; ", text.substr(begin - 1, 1)) &&
                                     text.find_last_of("([", begin) != npos);
}

/// The size of the next piece of what stands between a name and its value, as in `" value="` or `":"`.
std::size_t joint_at(std::string_view text) {
    for (const std::string_view piece : {"value", "&quot;", "&gt;", "u0022", "u0027", "u003E", "u003e"}) {
        if (text.starts_with(piece)) return piece.size();
    }
    return !text.empty() && contains("\"'\\=:>, ", text.substr(0, 1)) ? 1 : 0;
}

/// Where `value` stands, if the name that ends at `at` is given it.
std::optional<std::pair<std::size_t, std::size_t>> value_after(std::string_view text, std::size_t at,
                                                               bool is_option, std::string_view value) {
    constexpr std::size_t longest_joint = 48;
    bool given = false;
    for (const std::size_t first = at; at - first < longest_joint;) {
        const std::string_view piece = text.substr(at, joint_at(text.substr(at)));
        if (piece.empty()) break;
        at += piece.size();
        given |= contains("=:>", piece) || piece == "&gt;" || equal_ignoring_case(piece, "u003e") ||
                 (is_option && piece == " ");
        const auto end = given ? end_of_spelling(text, at, value) : std::nullopt;
        if (end && ends_token(text, *end)) return std::pair(at, *end);
    }
    return std::nullopt;
}

/// The size of the ellipsis that a text starts with, or 0.
std::size_t ellipsis_at(std::string_view text) {
    if (text.starts_with("...")) return std::min(text.find_first_not_of('.'), text.size());
    for (const std::string_view dots : {"\u00b7\u00b7\u00b7", "\u2026"}) {
        if (text.starts_with(dots)) return dots.size();
    }
    return 0;
}

/// How much of the end of `text` is a telling piece of `value`.
std::size_t piece_ending(std::string_view text, std::string_view value) {
    if (text.size() < telling_piece) return 0;
    const std::size_t at = value.rfind(text.substr(text.size() - telling_piece));
    if (at == npos) return 0;
    value = value.substr(0, at + telling_piece);
    const auto other = std::ranges::mismatch(value.rbegin(), value.rend(), text.rbegin(), text.rend()).in1;
    return static_cast<std::size_t>(other - value.rbegin());
}

/// And of its start.
std::size_t piece_starting(std::string_view text, std::string_view value) {
    const std::size_t at = text.size() < telling_piece ? npos : value.find(text.substr(0, telling_piece));
    if (at == npos) return 0;
    value.remove_prefix(at);
    return static_cast<std::size_t>(std::ranges::mismatch(value, text).in1 - value.begin());
}

}  // namespace

void Secrets::add(std::string_view name, std::string_view value) {
    constexpr std::size_t telling_line = 16;
    value = trim(value);
    if (value.empty() || value == left_out) return;
    const std::unique_lock lock(mutex_);
    add_entry(name, value);
    // The lines of a key are printed with other ends and indents.
    for (std::string_view lines = contains(value, "\n") ? value : ""; !lines.empty();) {
        const std::string_view line = trim(take_line(lines));
        if (line.size() >= telling_line && !line.starts_with("-----")) add_entry(name, line);
    }
}

void Secrets::add_entry(std::string_view name, std::string_view value) {
    constexpr std::size_t longest_label = 40;
    if (!added_.emplace(name, value).second) return;
    const auto [mask, is_new] = masks_.try_emplace(std::string(value));
    if (is_new) {
        // No filter, format or shell gives a meaning to any of its characters.
        std::string label(name.substr(0, longest_label));
        std::ranges::replace_if(label, [](char c) { return !is_plain(c) && c != '-'; }, '_');
        const std::size_t use = ++uses_[label];
        mask->second = fmt::format("\u2039{}{}\u203a", label, use > 1 ? fmt::format("-{}", use) : "");
    }
    const Reach reach = reach_of(name, value);
    const std::size_t number = entries_.size();
    entries_.push_back({std::string(name), std::string(value), mask->second, reach});
    if (reach.logged != Match::anywhere && !name.empty())
        by_name_.at(slot_of(name.front())).push_back(number);
    if (reach.printed != Match::never) {
        by_value_.at(slot_of(value.front())).push_back(number);
        for (const char lead : is_plain(value.front()) ? "" : escape_leads) {
            if (lead != value.front()) by_value_.at(slot_of(lead)).push_back(number);
        }
    }
    empty_ = false;
}

std::vector<Field> Secrets::all() const {
    const std::shared_lock lock(mutex_);
    std::vector<Field> fields;
    fields.reserve(entries_.size());
    for (const Entry& entry : entries_) fields.push_back({entry.name, entry.value});
    return fields;
}

void Secrets::mask(std::string& text, Text kind) const {
    if (text.empty() || empty_) return;
    const std::shared_lock lock(mutex_);
    std::vector<Found> found;
    if (kind != Text::name) find_after_names(text, found);
    find_values(text, kind, found);
    find_cut_values(text, kind, found);
    if (found.empty()) return;

    std::ranges::stable_sort(found, [](const Found& a, const Found& b) {
        return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
    });
    std::string kept;
    std::size_t done = 0;
    for (const auto& [begin, end, mask] : found) {
        if (begin >= done) kept.append(text, done, begin - done).append(mask);
        done = std::max(done, end);
    }
    text = std::move(kept.append(text, done));
}

void Secrets::find_values(std::string_view text, Text kind, std::vector<Found>& found) const {
    for (std::size_t at = 0; at < text.size(); ++at) {
        for (const std::size_t number : by_value_[slot_of(text[at])]) {
            const Entry& entry = entries_[number];
            const Match match = entry.reach.in(kind);
            const auto end = match != Match::never ? end_of_spelling(text, at, entry.value) : std::nullopt;
            if (end && fits(match, text, at, *end)) found.push_back({at, *end, entry.mask});
        }
    }
}

void Secrets::find_after_names(std::string_view text, std::vector<Found>& found) const {
    for (std::size_t at = 0; at < text.size(); ++at) {
        for (const std::size_t number : by_name_[slot_of(text[at])]) {
            const Entry& entry = entries_[number];
            const auto end = end_of_spelling(text, at, entry.name);
            if (!end || (!starts_token(text, at) && text[at - 1] != '.')) continue;
            if (const auto value = value_after(text, *end, at > 0 && text[at - 1] == '-', entry.value))
                found.push_back({value->first, value->second, left_out});
        }
    }
}

void Secrets::find_cut_values(std::string_view text, Text kind, std::vector<Found>& found) const {
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t size = text[at] == '.' || !is_ascii(text[at]) ? ellipsis_at(text.substr(at)) : 0;
        if (size == 0) continue;
        const std::size_t end = at > 0 && text[at - 1] == '"' ? at - 1 : at;
        const std::size_t begin = at + size + (text.substr(at + size, 1) == "\"" ? 1 : 0);
        for (const Entry& entry : entries_) {
            if (entry.reach.in(kind) != Match::anywhere) continue;
            if (const std::size_t before = piece_ending(text.substr(0, end), entry.value); before > 0)
                found.push_back({end - before, end, entry.mask});
            if (const std::size_t after = piece_starting(text.substr(begin), entry.value); after > 0)
                found.push_back({begin, begin + after, entry.mask});
        }
        at += size - 1;
    }
}

Secrets& known() {
    static Secrets secrets;
    return secrets;
}

}  // namespace testtape::secrets
