#include "analyzers/export/markup.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/support/escapes.hpp"
#include "engine/support/slices.hpp"

namespace testtape::exports {
namespace {

std::string as_xml_content(std::string_view text) { return with_entities(printable_lines(text), "&<>"); }

}  // namespace

std::vector<std::string_view> every_line_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        std::string_view& line = lines.emplace_back(take_line(text));
        if (line.ends_with('\r')) line.remove_suffix(1);
    }
    return lines;
}

std::string printable_lines(std::string_view text) {
    std::string fit;
    for (auto end = text.find_first_of("\n\t"); end != npos; end = text.find_first_of("\n\t")) {
        const bool is_crlf = text.substr(0, end + 1).ends_with("\r\n");
        fit += printable(text.substr(0, is_crlf ? end - 1 : end));
        fit += text[end];
        text.remove_prefix(end + 1);
    }
    return fit + printable(text);
}

/// A parser would turn the lines and tabs of an attribute into blanks.
std::string as_markup(std::string_view text) {
    return replaced(replaced(with_entities(printable_lines(text), "&<>\""), "\n", "&#10;"), "\t", "&#9;");
}

XmlWriter::XmlWriter(const Write& write) : write_(&write) {
    write("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n");
}

void XmlWriter::begin_tag(std::string_view name, Attributes attributes) {
    std::string tag =
        fmt::format("{}{:{}}<{}", std::exchange(childless_, false) ? ">\n" : "", "", 2 * open_.size(), name);
    for (const auto& [key, value] : attributes) {
        if (value) tag += fmt::format(" {}=\"{}\"", key, as_markup(*value));
    }
    (*write_)(tag);
}

void XmlWriter::open(std::string_view name, Attributes attributes) {
    begin_tag(name, attributes);
    open_.push_back(name);
    childless_ = true;
}

void XmlWriter::close() {
    const std::string_view name = open_.back();
    open_.pop_back();
    (*write_)(std::exchange(childless_, false) ? " />\n"
                                               : fmt::format("{:{}}</{}>\n", "", 2 * open_.size(), name));
}

void XmlWriter::leaf(std::string_view name, Attributes attributes, std::string_view text) {
    begin_tag(name, attributes);
    (*write_)(text.empty() ? " />\n" : fmt::format(">{}</{}>\n", as_xml_content(text), name));
}

}  // namespace testtape::exports
