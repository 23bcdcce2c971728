#include "replay/nunit/filters/expression.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/support/escapes.hpp"
#include "engine/support/text.hpp"

namespace testtape::nunit {
namespace {

using Kind = Expression::Kind;

void write_escaped(std::string_view text, std::string& xml) { xml += with_entities(text, "&<>\"'"); }

std::string_view tag_of(const Expression& expression) {
    switch (expression.kind) {
        case Kind::all: return "and";
        case Kind::any: return "or";
        case Kind::negation: return "not";
        case Kind::clause: break;
    }
    return expression.element;
}

void write(const Expression& expression, std::string& xml) {
    xml.append("<").append(tag_of(expression));
    if (expression.element == "prop") xml.append(" name='").append(expression.property).append("'");
    xml += expression.regex ? " re='1'>" : ">";
    write_escaped(expression.value, xml);
    for (const Expression& operand : expression.operands) write(operand, xml);
    xml.append("</").append(tag_of(expression)).append(">");
}

void gather(const Expression& expression, std::vector<const Expression*>& clauses) {
    if (expression.kind == Kind::clause) clauses.push_back(&expression);
    for (const Expression& operand : expression.operands) gather(operand, clauses);
}

}  // namespace

Expression Expression::joining(Kind kind, std::vector<Expression> operands) {
    if (operands.size() == 1) return std::move(operands.front());
    return {.kind = kind, .operands = std::move(operands)};
}

Expression Expression::negating(Expression operand) {
    Expression negation{.kind = Kind::negation};
    negation.operands.push_back(std::move(operand));
    return negation;
}

std::vector<const Expression*> Expression::clauses() const {
    std::vector<const Expression*> all;
    gather(*this, all);
    return all;
}

std::string Expression::xml() const {
    std::string text;
    write(*this, text);
    return text;
}

Filter Filter::of(const Expression& expression, std::string_view text) {
    Filter filter{fmt::format("<filter>{}</filter>", expression.xml())};
    for (const Expression* clause : expression.clauses())
        filter.sources.emplace_back(clause->source.in(text));
    return filter;
}

Filter Filter::listing(const std::vector<std::string_view>& full_names) {
    std::string xml = full_names.size() > 1 ? "<filter><or>" : "<filter>";
    for (const std::string_view name : full_names) {
        xml += "<test>";
        write_escaped(name, xml);
        xml += "</test>";
    }
    xml += full_names.size() > 1 ? "</or></filter>" : "</filter>";
    return {std::move(xml)};
}

Filter Filter::without_explicit() const {
    return {fmt::format("<filter>{}{}</filter>", replaced(replaced(xml, "<filter>", ""), "</filter>", ""),
                        explicit_clause),
            sources};
}

}  // namespace testtape::nunit
