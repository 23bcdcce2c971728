#include "recorder/results/elements.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/support/decimal.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "recorder/nunit/test_nodes.hpp"
#include "schemas/results.hpp"

namespace testtape::results {
namespace {

using pugi::xml_node;

bool is_empty(xml_node node) { return node.first_child().empty() && node.first_attribute().empty(); }

/// Removes `element`, and those around it up to `top`, while they are empty.
void prune_up(xml_node element, xml_node top) {
    while (!element.empty() && element != top && is_empty(element)) {
        xml_node parent = element.parent();
        parent.remove_child(std::exchange(element, parent));
    }
}

/// Writers use their culture: `0,25` and `1,200.5`.
std::optional<Ticks> parse_decimal_seconds(std::string_view text) {
    constexpr double longest = 1e9;
    const double seconds = parse_decimal(replaced(text, ",", contains(text, ".") ? "" : ".")).value_or(-1);
    if (!std::isfinite(seconds) || seconds < 0 || seconds > longest) return std::nullopt;
    return std::chrono::round<Ticks>(std::chrono::duration<double>(seconds));
}

template <class Parse>
auto take_parsed(xml_node node, const char* name, Parse parse) {
    const auto attribute = node.attribute(name);
    const auto value = parse(trim(attribute.value()));
    if (value) node.remove_attribute(attribute);
    return value;
}

}  // namespace

std::string take(xml_node node, const char* attribute) {
    const auto found = node.attribute(attribute);
    std::string value = found.value();
    node.remove_attribute(found);
    return value;
}

std::string take_text(xml_node node, const char* path) {
    xml_node element = node.first_element_by_path(path);
    std::string text = nunit::text_of(element);
    for (xml_node child = element.first_child(); !child.empty();) {
        const xml_node part = std::exchange(child, child.next_sibling());
        if (part.type() == pugi::node_pcdata || part.type() == pugi::node_cdata) element.remove_child(part);
    }
    prune_up(element, node);
    return text;
}

void take_each(xml_node node, const char* path, const char* name,
               const std::function<void(xml_node)>& take_item) {
    xml_node list = node.first_element_by_path(path);
    for (xml_node child = list.child(name); !child.empty();) {
        const xml_node item = std::exchange(child, child.next_sibling(name));
        take_item(item);
        prune_up(item, list);
    }
    prune_up(list, node);
}

void take_fields(xml_node node, const char* path, const char* name, std::vector<Field>& fields) {
    take_each(node, path, name, [&](xml_node item) {
        fields.push_back({take(item, "name"),
                          item.attribute("value").empty() ? take_text(item, "") : take(item, "value")});
    });
}

void take_facts(const Record& record, const char* child, std::string_view group, Report& report) {
    take_each(record.node, "", child, [&](xml_node element) {
        for (const auto attribute : element.attributes()) {
            report.fact(record.line_of(element), group, attribute.name(), attribute.value());
        }
        element.remove_attributes();
    });
}

void take_failure(xml_node node, Result& result) {
    result.message = take_text(node, "failure/message");
    result.stack_trace = take_text(node, "failure/stack-trace");
    result.reason = take_text(node, "reason/message");
    result.reason += take_text(node, "reason");
}

std::optional<Instant> take_instant(xml_node node, const char* attribute) {
    return take_parsed(node, attribute, parse_zoned_instant);
}

std::optional<Ticks> take_duration(xml_node node, const char* attribute) {
    return take_parsed(node, attribute, [](std::string_view text) {
        return contains(text, ":") ? parse_time_span(text) : parse_decimal_seconds(text);
    });
}

Totals take_counts(xml_node node, std::initializer_list<const char*> names) {
    Totals totals;
    for (const char* name : names) {
        if (const auto count = take_parsed(node, name, parse_integer))
            totals.counts.push_back({name, *count});
    }
    return totals;
}

void prune(xml_node node, const char* path) { prune_up(node.first_element_by_path(path), node); }

Payload rest_of(xml_node node) {
    if (is_empty(node)) return {};
    Payload rest{.type = std::string(payload::element), .version = 1};
    for (const auto attribute : node.attributes())
        rest.fields.push_back({attribute.name(), attribute.value()});
    for (const xml_node child : node.children()) rest.data += nunit::xml_of(child);
    return rest;
}

Payload named_rest_of(xml_node node) {
    Payload rest = rest_of(node);
    if (!rest.type.empty()) rest.fields.insert(rest.fields.begin(), {"", node.name()});
    return rest;
}

void add_line(std::string& text, std::string_view part) {
    if (!part.empty() && !text.empty() && !text.ends_with('\n')) text += '\n';
    text += part;
}

}  // namespace testtape::results
