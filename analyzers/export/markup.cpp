#include "analyzers/export/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/support/text.hpp"

namespace testtape::exports {
namespace {

/// A parser would turn the lines and tabs of an attribute into blanks.
std::string with_entities(std::string_view text, bool in_attribute) {
    std::string escaped;
    for (const char c : printable_lines(text)) {
        if (c == '&') {
            escaped += "&amp;";
        } else if (c == '<') {
            escaped += "&lt;";
        } else if (c == '>') {
            escaped += "&gt;";
        } else if (in_attribute && c == '"') {
            escaped += "&quot;";
        } else if (in_attribute && (c == '\n' || c == '\t')) {
            escaped += c == '\n' ? "&#10;" : "&#9;";
        } else {
            escaped += c;
        }
    }
    return escaped;
}

}  // namespace

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        std::string_view& line = lines.emplace_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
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

std::string as_markup(std::string_view text) { return with_entities(text, true); }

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
    (*write_)(text.empty() ? " />\n" : fmt::format(">{}</{}>\n", with_entities(text, false), name));
}

}  // namespace testtape::exports
