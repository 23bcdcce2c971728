#include "recorder/nunit/xml_pieces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/nunit/entries.hpp"

namespace testtape::nunit {
namespace {

constexpr std::size_t longest_tag_name = 40;
constexpr int depth_limit = 200;  // pugixml frees a tree by recursion.
constexpr unsigned parse_options =
    pugi::parse_cdata | pugi::parse_escapes | pugi::parse_comments | pugi::parse_ws_pcdata_single;

constexpr std::string_view run_tag = "test-run";
constexpr std::string_view suite_tag = "test-suite";

[[gnu::always_inline]] inline bool names(std::string_view tag, std::string_view name) {
    return begins(tag, name) && tag.size() > name.size() && contains(" >/\n\t", tag.substr(name.size(), 1));
}

[[gnu::always_inline]] inline bool opens(std::string_view tag, std::string_view name) {
    return names(tag.substr(1), name);
}

bool closes_container(std::string_view tag) {
    return begins(tag, "</") && (names(tag.substr(2), suite_tag) || names(tag.substr(2), run_tag));
}

/// No element but a container holds one of these, so an element that reaches one has lost its end.
bool is_boundary(std::string_view tag) {
    return opens(tag, "test-case") || opens(tag, suite_tag) || closes_container(tag) || is_envelope_tag(tag);
}

}  // namespace

std::uint32_t Piece::line_of(pugi::xml_node child) const {
    const auto before = text.substr(0, static_cast<std::size_t>(child.offset_debug()));
    return line + static_cast<std::uint32_t>(std::ranges::count(before, '\n'));
}

void XmlPieces::start(Cursor& text) {
    text_ = &text;
    depth_ = 0;
    started_ = leave_next_ = false;
}

Piece XmlPieces::next() {
    using enum Piece::Kind;
    if (leave_next_) {
        leave_next_ = false;
        --depth_;
        return {.kind = leave, .line = text_->line()};
    }
    if (started_ && depth_ == 0) return {};
    started_ = true;

    text_->skip_blanks();
    const std::uint32_t line = text_->line();
    const std::string_view tag = tag_at(0);
    if (tag.empty() || is_envelope_tag(tag)) {
        depth_ = 0;
        return {.kind = broken, .line = line};
    }
    if (tag.front() != '<') return {.kind = damaged, .text = text_->take(text_->find("<")), .line = line};
    if (opens(tag, suite_tag)) return open(suite_tag);
    if (opens(tag, run_tag)) return open(run_tag);
    if (closes_container(tag) && depth_ > 0) {
        // The root's end tag ends the document even if a paste has lost those of some suites.
        const bool root = names(tag.substr(2), run_tag);
        if (root && depth_ > 1) {
            depth_ = 1;
            return {.kind = damaged, .line = line};
        }
        if (!root && depth_ == 1 && root_is_run_)
            return {.kind = damaged, .text = text_->take(end_of_markup(0)), .line = line};
        text_->take(end_of_markup(0));
        --depth_;
        return {.kind = leave, .line = line};
    }
    return {.kind = element, .text = text_->take(end_of_element(0)), .line = line};
}

Piece XmlPieces::open(std::string_view name) {
    if (depth_ == 0) root_is_run_ = name == run_tag;
    std::size_t size = end_of_markup(0);
    leave_next_ = size != npos && text_->at("/>", size - 2);
    while (size != npos && !leave_next_) {
        const std::size_t child = text_->find("<", size);
        if (child == npos || is_boundary(tag_at(child))) break;
        const std::size_t end = end_of_element(child);
        if (end == npos) break;
        size = end;
    }
    const std::uint32_t line = text_->line();
    const Piece piece =
        parse({.kind = Piece::Kind::enter, .text = text_->take(size), .line = line}, leave_next_ ? "" : name);
    if (piece.kind == Piece::Kind::enter) {
        ++depth_;
    } else {
        leave_next_ = false;
    }
    return piece;
}

Piece XmlPieces::parse(const Piece& piece, std::string_view closing_name) {
    const auto& [kind, no_node, text, line, no_tag] = piece;
    if (bare_.read(text) && (bare_.name() == "test-case" || bare_.name() == "start-test"))
        return {.kind = kind, .text = text, .line = line, .bare = &bare_};
    scratch_ = text;
    if (!closing_name.empty()) scratch_.append("</").append(closing_name).append(">");
    if (!document_.load_buffer_inplace(scratch_.data(), scratch_.size(), parse_options | pugi::parse_fragment,
                                       pugi::encoding_utf8) ||
        document_.first_child().empty()) {
        return {.kind = Piece::Kind::damaged, .text = text, .line = line};
    }
    return {kind, document_.first_child(), text, line};
}

/// Where the element that starts at `start` ends, or where it is plain that it never will. npos: not in the
/// text.
[[gnu::flatten]] std::size_t XmlPieces::end_of_element(std::size_t start) {
    int depth = 0;
    for (std::size_t at = start;;) {
        const std::size_t end = end_of_markup(at);
        if (end == npos) return npos;
        const std::string_view markup = text_->ahead(end).substr(at, end - at);
        if (begins(markup, "</")) {
            --depth;
        } else if (!begins(markup, "<!") && !begins(markup, "<?") && !markup.ends_with("/>")) {
            ++depth;
        }
        if (depth <= 0) return end;
        if (depth > depth_limit) {
            throw Error(fmt::format("line {}: elements are nested more than {} deep, which no adapter does",
                                    text_->line(), depth_limit));
        }
        at = text_->find("<", end);
        if (at == npos || is_boundary(tag_at(at))) return at;
    }
}

/// The engine's writer escapes `>` in attributes, so a tag ends at the first one.
std::size_t XmlPieces::end_of_markup(std::size_t start) {
    std::string_view closer = ">";
    if (text_->at("<![CDATA[", start)) closer = "]]>";
    if (text_->at("<!--", start)) closer = "-->";
    const std::size_t found = text_->find(closer, start);
    return found == npos ? npos : found + closer.size();
}

std::string_view XmlPieces::tag_at(std::size_t offset) {
    return text_->ahead(offset + longest_tag_name).substr(offset, longest_tag_name);
}

}  // namespace testtape::nunit
