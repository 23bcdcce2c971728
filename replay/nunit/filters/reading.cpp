#include "replay/nunit/filters/reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <pugixml.hpp>

#include "engine/support/text.hpp"

namespace testtape::nunit {
namespace {

using Kind = Expression::Kind;

constexpr std::array<std::string_view, 8> clause_elements = {"test",      "name", "class", "method",
                                                             "namespace", "cat",  "prop",  "id"};

struct Element {
    pugi::xml_node node;
    std::size_t clause = 0;  ///< How many clauses come before it in the text.
    std::vector<std::size_t> children;
};

bool is_joint(std::string_view name) {
    return name == "filter" || name == "and" || name == "or" || name == "not";
}

/// Builds the tree of elements as the framework does. NUnit 4.0 and 4.1 climb only one level before an
/// element, however many have closed.
class Nesting final : public pugi::xml_tree_walker {
public:
    explicit Nesting(bool climbs_one_level) : climbs_one_level_(climbs_one_level) {}

    bool for_each(pugi::xml_node& node) override {
        if (node.type() != pugi::node_element) return true;
        const auto level = static_cast<std::size_t>(depth());
        if (level > parents_.size()) parents_.push_back(elements.size() - 1);
        while (level < parents_.size()) {
            parents_.pop_back();
            if (climbs_one_level_) break;
        }
        check_filter_depth(parents_.size() + 1, filter_tree_depth_limit);
        if (!parents_.empty()) {
            Element& parent = elements[parents_.back()];
            parent.children.push_back(elements.size());
            misread |= parent.node != node.parent();
        }
        elements.push_back({node, clauses_});
        if (!is_joint(node.name())) check_filter_conditions(++clauses_);
        return true;
    }

    std::vector<Element> elements;
    bool misread = false;

private:
    bool climbs_one_level_;
    std::vector<std::size_t> parents_;
    std::size_t clauses_ = 0;
};

Expression clause_of(const Element& element, const Framework& framework) {
    const pugi::xml_node node = element.node;
    Expression clause{.element = node.name(),
                      .property = node.attribute("name").value(),
                      .value = node.text().get(),
                      .regex = std::string_view(node.attribute("re").value()) == "1" &&
                               std::string_view(node.name()) != "id",
                      .source = {element.clause, element.clause}};
    if (clause.element == "partition") {
        if (!framework.knows_partitions()) throw FrameworkException("NUnit knows partitions only from 3.14");
        if (!parse_partition(clause.value)) {
            throw FrameworkException(fmt::format(
                "NUnit rejects the partition {}: it must be n/c, with n from 1 to c", clause.value));
        }
    } else if (std::ranges::find(clause_elements, clause.element) == clause_elements.end()) {
        throw FrameworkException(fmt::format("NUnit knows no filter element {}", clause.element));
    }
    return clause;
}

Expression expression_of(const Nesting& nesting, std::size_t index, const Framework& framework) {
    const Element& element = nesting.elements[index];
    const std::string_view name = element.node.name();
    if (!is_joint(name)) return clause_of(element, framework);
    if (name == "not") {
        if (element.children.empty()) {
            throw FrameworkException(
                nesting.misread
                    ? "NUnit 4.0 and 4.1 misread a nested filter, and are left with a negation of nothing"
                    : "the filter has a negation of nothing");
        }
        return Expression::negating(expression_of(nesting, element.children.front(), framework));
    }
    Expression joint{.kind = name == "or" ? Kind::any : Kind::all};
    for (const std::size_t child : element.children)
        joint.operands.push_back(expression_of(nesting, child, framework));
    return joint;
}

/// pugixml lets pass what .NET rejects in the name of a property, which the adapter does not escape.
bool has_raw_markup(const std::vector<Element>& elements) {
    return std::ranges::any_of(elements, [](const Element& element) {
        return std::string_view(element.node.attribute("name").value()).find_first_of("<&") !=
               std::string_view::npos;
    });
}

}  // namespace

Reading read_filter(const Filter& filter, const Framework& framework) {
    pugi::xml_document document;
    const bool parsed = document.load_buffer(filter.xml.data(), filter.xml.size(),
                                             pugi::parse_cdata | pugi::parse_escapes, pugi::encoding_utf8);
    Nesting nesting(framework.misreads_nesting());
    if (parsed) document.traverse(nesting);
    if (!parsed || has_raw_markup(nesting.elements)) {
        throw FrameworkException(
            "the filter is not well-formed XML, as the adapter does not escape the name of a property");
    }
    const Element& root = nesting.elements.front();
    if (std::string_view(root.node.name()) != "filter")
        throw FrameworkException("the filter has no <filter> root");
    if (root.children.empty()) return {};
    return {expression_of(nesting, root.children.size() == 1 ? root.children.front() : 0, framework),
            nesting.misread};
}

std::optional<std::pair<std::uint32_t, std::uint32_t>> parse_partition(std::string_view value) {
    const auto slash = value.find('/');
    if (slash == std::string_view::npos) return std::nullopt;
    const auto number = parse_integer(trim(value.substr(0, slash)));
    const auto count = parse_integer(trim(value.substr(slash + 1)));
    if (!number || !count || *number < 1 || *number > *count ||
        *count > std::numeric_limits<std::uint32_t>::max())
        return std::nullopt;
    return std::pair(static_cast<std::uint32_t>(*number), static_cast<std::uint32_t>(*count));
}

}  // namespace testtape::nunit
