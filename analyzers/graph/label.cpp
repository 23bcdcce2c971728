#include "analyzers/graph/label.hpp"

#include <fmt/format.h>

#include <vector>

#include "engine/support/escapes.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

constexpr std::string_view ellipsis = "…";

/// Graphviz reads entities and backslash sequences in a label's text after it has parsed the markup.
std::string escaped(std::string_view text) {
    return replaced(replaced(with_entities(text, "&<>"), "]", "&#93;"), "\\", "\\\\");
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width, std::size_t most) {
    std::vector<std::string> lines;
    while (lines.size() + 1 < most && length_in_characters(text) > width) {
        std::size_t end = shortened(text, width).size() - ellipsis.size();
        if (const auto blank = text.rfind(' ', end); blank != std::string_view::npos && blank > end / 2)
            end = blank;
        lines.emplace_back(text.substr(0, end));
        text = trim(text.substr(end));
    }
    if (!text.empty()) lines.push_back(shortened(text, width));
    return lines;
}

std::string in_font(std::string_view markup, const Label::Style& style) {
    return fmt::format(R"(<font face="Helvetica" point-size="{}" color="{}">{}</font>)", style.size,
                       style.colour, style.bold ? fmt::format("<b>{}</b>", markup) : std::string(markup));
}

}  // namespace

Label& Label::row(std::string_view text, const Style& style, std::size_t width, std::size_t lines) {
    for (const std::string& line :
         wrapped(printable(shortened(trim(text), width * lines + 1)), width, lines)) {
        rows_ += fmt::format(R"(<tr><td align="left">{}</td></tr>)", in_font(escaped(line), style));
    }
    return *this;
}

Label& Label::cells(std::string_view markup) {
    rows_ += fmt::format(
        R"(<tr><td><table border="0" cellspacing="3" cellpadding="3"><tr>{}</tr></table></td></tr>)", markup);
    return *this;
}

std::string Label::cell(std::string_view text, const Style& style, std::string_view attributes) {
    return fmt::format("<td {}>{}</td>", attributes, in_font(escaped(printable(text)), style));
}

std::string Label::boxed(std::string_view fill, std::string_view border, int border_width) const {
    return fmt::format(
        R"(<<table style="rounded" border="{}" color="{}" bgcolor="{}" cellborder="0" cellspacing="0" )"
        R"(cellpadding="5"><tr><td><table border="0" cellspacing="0" cellpadding="1">{}</table></td></tr></table>>)",
        border_width, border, fill, rows_);
}

}  // namespace testtape
