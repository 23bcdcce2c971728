#include "recorder/results/markup.hpp"

#include <unicode/utf.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "engine/support/escapes.hpp"
#include "engine/support/text.hpp"

namespace testtape::results {
namespace {

constexpr std::size_t longest_name = 200;
constexpr int longest_title = 10;  // Lines.
constexpr std::string_view replacement = "\xEF\xBF\xBD";

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> verbatim_marks{
    {{"<![CDATA[", "]]>"}, {"<!--", "-->"}, {"<?", "?>"}}};

bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

bool starts_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || !is_ascii(c);
}

/// The size of the tag at the cursor, and whether it has its end. A value may hold `>`, and careless writers
/// leave `<` in it too. One that starts a line is the next tag, after a quote that was lost.
std::pair<std::size_t, bool> measure_tag(Cursor& text) {
    char quote = 0;
    char last = 0;
    bool line_start = false;
    std::string_view seen;
    for (std::size_t at = 1;; ++at) {
        if (at >= seen.size()) seen = text.ahead(at + 1);
        if (at >= seen.size()) return {at, false};
        const char c = seen[at];
        if (c == '<' && (quote == 0 || line_start)) return {at, false};
        if (quote == 0 && c == '>') return {at + 1, true};
        if (c == quote) {
            quote = 0;
        } else if (quote == 0 && last == '=' && (c == '"' || c == '\'')) {
            quote = c;
        }
        line_start = c == '\n' || (line_start && is_blank(c));
        if (!is_blank(c)) last = c;
    }
}

/// Past the comment or declaration at `at`, or up to the internal subset of a document type.
std::size_t end_of_declaration(std::string_view head, std::size_t at) {
    for (const auto& [opener, closer] : verbatim_marks) {
        if (!head.substr(at).starts_with(opener)) continue;
        const auto end = head.find(closer, at + opener.size());
        return end == npos ? npos : end + closer.size();
    }
    auto end = head.find_first_of("[>", at);
    if (end != npos && head[end] == '[') end = head.find('>', head.find(']', end));
    return end == npos ? npos : end + 1;
}

bool is_forbidden_control(std::uint32_t code) {
    return code < ' ' && code != '\t' && code != '\n' && code != '\r';
}

bool is_unholdable(std::uint32_t code) { return code == 0 || U_IS_SURROGATE(code) || code > 0x10FFFF; }

}  // namespace

Token take_token(Cursor& text) {
    using Kind = Token::Kind;
    const std::string_view start = text.ahead(longest_name).substr(0, longest_name);
    if (start.front() != '<') return {.text = text.take(text.find("<"))};
    for (const auto& [opener, closer] : verbatim_marks) {
        if (start.size() < opener.size() && (opener.starts_with(start) || start == "</"))
            return {.kind = Kind::broken, .text = text.take(start.size())};  // The text ends here.
        if (!start.starts_with(opener)) continue;
        const auto found = text.find(closer, opener.size());
        return {.kind = Kind::verbatim, .text = text.take(found == npos ? npos : found + closer.size())};
    }
    if (tag_name(start).empty()) return {.kind = Kind::broken, .text = text.take(1)};

    const auto [size, whole] = measure_tag(text);
    Token tag{.kind = Kind::start, .text = text.take(size)};
    tag.name = tag_name(tag.text);
    if (tag.text.ends_with("/>")) tag.kind = Kind::empty;
    if (tag.text.starts_with("</")) tag.kind = Kind::end;
    if (!whole) tag.kind = Kind::broken;
    return tag;
}

std::string_view tag_name(std::string_view text) {
    if (!text.starts_with('<')) return {};
    text.remove_prefix(text.starts_with("</") ? 2 : 1);
    if (text.empty() || !starts_name(text.front())) return {};
    const auto ends_name = [](char c) { return is_blank(c) || c == '/' || c == '>' || c == '<'; };
    return {text.begin(), std::ranges::find_if(text, ends_name)};
}

std::string_view from_root(std::string_view head) {
    int title = 0;
    for (auto at = head.find_first_not_of(blanks); at != npos && title <= longest_title;
         at = head.find_first_not_of(blanks, at)) {
        const std::string_view rest = head.substr(at);
        if (rest.starts_with("<?") || rest.starts_with("<!")) {
            at = end_of_declaration(head, at);
        } else if (!tag_name(rest).empty()) {
            return rest.starts_with("</") ? std::string_view() : rest;
        } else {
            ++title;
            at = head.find('\n', at);
        }
    }
    return {};
}

std::size_t mend_characters(std::string& text, bool has_references) {
    std::size_t first = npos;
    std::string mended;
    std::size_t copied = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (byte >= ' ' && (byte != '&' || !has_references)) continue;
        const auto found = byte == '&' ? reference_at(std::string_view(text).substr(at)) : Reference{byte, 1};
        if (found && !is_forbidden_control(found->code) && !is_unholdable(found->code)) continue;
        first = std::min(first, at);
        if (found && is_unholdable(found->code)) {
            mended.append(text, copied, at - copied).append(replacement);
            copied = at + found->size;
        }
    }
    if (copied > 0) text = mended.append(text, copied);
    return first;
}

}  // namespace testtape::results
