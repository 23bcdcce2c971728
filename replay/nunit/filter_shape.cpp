#include "replay/nunit/filter_shape.hpp"

#include <pugixml.hpp>

#include "engine/support/text.hpp"

namespace testtape::nunit {
namespace {

using Kind = FilterShape::Kind;

constexpr std::string_view root_start = "<filter>";
constexpr std::string_view root_end = "</filter>";

bool named(pugi::xml_node node, std::string_view name) { return node.name() == name; }

/// Gives no names unless the filter is nothing but a list.
std::vector<std::string> names_in(pugi::xml_node root) {
    pugi::xml_node first = root.first_child();
    if (!first.next_sibling().empty()) return {};
    if (named(first, "or")) first = first.first_child();
    std::vector<std::string> names;
    for (pugi::xml_node test = first; !test.empty(); test = test.next_sibling()) {
        if (!named(test, "test") || !test.first_attribute().empty()) return {};
        names.emplace_back(test.text().get());
    }
    return names;
}

}  // namespace

FilterShape::FilterShape(std::string_view xml, std::uint32_t at_line) : text(xml), line(at_line) {
    pugi::xml_document document;
    if (!document.load_buffer(xml.data(), xml.size(), pugi::parse_cdata | pugi::parse_escapes,
                              pugi::encoding_utf8)) {
        return;
    }
    const pugi::xml_node root = document.document_element();
    if (!named(root, "filter")) {
        kind = named(root, "notestsfound") ? Kind::no_tests : Kind::rootless;
    } else if (root.first_child().empty()) {
        kind = xml.ends_with(root_end) ? Kind::blank : Kind::none;
    } else {
        names = names_in(root);
        kind = names.empty() ? Kind::expression : Kind::list;
    }
}

bool FilterShape::has_category() const { return contains(text, "<cat>"); }

bool FilterShape::has_partition() const { return contains(text, "<partition>"); }

bool FilterShape::excludes_explicit() const {
    return contains(text, "<not><prop name='Explicit'>true</prop></not>");
}

std::string FilterShape::brief() const {
    if (is(Kind::none)) return "no filter";
    if (is(Kind::blank)) return "an empty list";
    if (is(Kind::no_tests)) return "no test";
    if (names.size() > 1) return "a list of " + counted(names.size(), "name");
    if (!text.starts_with(root_start) || !text.ends_with(root_end)) return text;
    return text.substr(root_start.size(), text.size() - root_start.size() - root_end.size());
}

}  // namespace testtape::nunit
