#include <algorithm>
#include <array>
#include <catch2/catch.hpp>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/filters/pattern.hpp"
#include "replay/nunit/filters/reading.hpp"
#include "replay/nunit/filters/translation.hpp"
#include "replay/nunit/filters/where.hpp"
#include "replay/vstest/filter_string.hpp"
#include "tests/unit/generators.hpp"

namespace testtape::testing {
namespace {

using nunit::Expression;
using Kind = Expression::Kind;

const nunit::Release& adapter(nunit::Version version = {6, 3, 1}) { return *nunit::release_at(version); }

std::string some_text(std::string_view alphabet, int longest) {
    std::string text;
    for (int i = between(1, longest); i > 0; --i)
        text += alphabet[static_cast<std::size_t>(between(0, static_cast<int>(alphabet.size()) - 1))];
    return text;
}

/// A filter string over the clauses `Name=0` to `Name=3`, and its value for each of their 16 combinations.
struct Formula {
    std::string text;
    unsigned truth = 0;
    char joint = ' ';
};

Formula some_formula(int depth) {
    if (depth == 0 || between(0, 2) == 0) {
        const auto clause = static_cast<std::size_t>(between(0, 3));
        const unsigned truth = std::array{0xAAAAU, 0xCCCCU, 0xF0F0U, 0xFF00U}.at(clause);
        const bool negated = between(0, 1) == 0;
        return {std::string(negated ? " Name != " : "Name=") + std::to_string(clause),
                negated ? truth ^ 0xFFFFU : truth};
    }
    const char joint = one_of<char>({'&', '|'});
    const auto bracketed = [&](const Formula& part) {
        return (joint == '&' && part.joint == '|') || between(0, 3) == 0 ? "(" + part.text + ")" : part.text;
    };
    const Formula left = some_formula(depth - 1);
    const Formula right = some_formula(depth - 1);
    const std::string text = bracketed(left);
    return {text + joint + bracketed(right),
            joint == '&' ? left.truth & right.truth : left.truth | right.truth, joint};
}

bool holds(const Expression& expression, unsigned combination) {
    const auto operand_holds = [&](const Expression& operand) { return holds(operand, combination); };
    if (expression.kind == Kind::clause) return ((combination >> std::stoul(expression.value)) & 1U) != 0;
    if (expression.kind == Kind::negation) return !operand_holds(expression.operands.front());
    return expression.kind == Kind::all ? std::ranges::all_of(expression.operands, operand_holds)
                                        : std::ranges::any_of(expression.operands, operand_holds);
}

std::string spelled_anyhow(const Expression& expression) {
    if (expression.kind == Kind::clause)
        return expression.element + (expression.regex ? " =~ " : " == ") +
               nunit::quoted_for_where(expression.value);
    if (expression.kind == Kind::negation) return "!(" + spelled_anyhow(expression.operands.front()) + ")";
    const auto joint = expression.kind == Kind::all ? one_of<std::string>({"&", "&&", " and ", " AND "})
                                                    : one_of<std::string>({"|", "||", " or ", " OR "});
    std::string text;
    for (const Expression& operand : expression.operands)
        text += (text.empty() ? "(" : joint + "(") + spelled_anyhow(operand) + ")";
    return text;
}

/// The marked text, with `hang:` before it for an endless loop.
std::string error_in(std::string_view text, const auto& parse) {
    try {
        parse(text);
        return "none";
    } catch (const SyntaxError& error) {
        return (error.hangs ? "hang:" : "") + std::string(error.where.in(text));
    }
}

void by_vstest(std::string_view text) { static_cast<void>(vstest::FilterString(text, {})); }
void by_adapter(std::string_view text) { nunit::translate(text, adapter()); }
void by_engine(std::string_view text) { nunit::parse_where(text, adapter()); }

TEST_CASE("Both parsers of a filter string give it the meaning of plain logic", "[filters]") {
    CHECK(rc::check([] {
        const Formula formula = some_formula(4);
        const vstest::FilterString parsed(formula.text, {});
        const Expression translated = nunit::translate(formula.text, adapter());
        for (unsigned combination = 0; combination < 16; ++combination) {
            const bool truth = ((formula.truth >> combination) & 1U) != 0;
            const auto hit = [&](std::size_t i) {
                return ((combination >> std::stoul(parsed.conditions()[i].value)) & 1U) != 0;
            };
            RC_ASSERT(parsed.matches(hit) == truth);
            RC_ASSERT(holds(translated, combination) == truth);
        }
    }));
}

TEST_CASE("An escaped value comes back as it was, with its place", "[filters]") {
    CHECK(rc::check([] {
        const std::string value = some_text(R"(ab\()&|=!~",.'/)", 12);
        const std::string text = "(x|Name=" + vstest::escaped(value) + ")";
        const auto condition =
            vstest::FilterString(text, {.rejects_escaped_empty_brackets = false}).conditions().at(1);
        RC_ASSERT(condition.value == value);
        RC_ASSERT(condition.value_text.in(text) == vstest::escaped(value));
        RC_ASSERT(nunit::parse_where("name = " + nunit::quoted_for_where(value), adapter()).value == value);
        RC_ASSERT(nunit::literal_of(nunit::as_pattern(value)).value_or("") == value);
    }));
}

TEST_CASE("Where and the filter's XML come back as the expression that they were written from", "[filters]") {
    CHECK(rc::check([] {
        const Expression expression = some_expression(3);
        RC_ASSERT(nunit::parse_where(spelled_anyhow(expression), adapter()).xml() == expression.xml());
        const auto reading = nunit::read_filter(nunit::Filter::of(expression, ""), {{4, 2}});
        RC_ASSERT(reading.expression.value().xml() == expression.xml());
        RC_ASSERT_FALSE(reading.misread);
    }));
}

TEST_CASE("Any text is parsed, or is refused at a place inside it", "[filters]") {
    CHECK(rc::check([] {
        for (int i = 0; i < 20; ++i) {
            const std::string text = some_text("a \\()&|=!~\"',.\xc2\xa0", 10);
            for (const auto parse : {by_vstest, by_adapter, by_engine}) {
                try {
                    parse(text);
                } catch (const SyntaxError& error) {
                    RC_ASSERT(error.where.begin <= error.where.end && error.where.end <= text.size());
                }
            }
        }
    }));
}

TEST_CASE("An error points at its cause", "[filters]") {
    CHECK(error_in(R"(Name=T\("a"\,1\))", by_vstest) == R"(\,)");
    CHECK(error_in("(Name=a", by_vstest) == "(");
    CHECK(error_in("Name==a", by_vstest) == "=");
    CHECK(error_in("Name=T(1)", by_vstest) == "(");
    CHECK(error_in(R"((Name~T\())", by_vstest) == "()");
    CHECK(error_in("(a)(b)&", by_vstest) == "none");
    CHECK(error_in("Name=a b", by_adapter) == " ");
    CHECK(error_in(R"(Name=a\=b)", by_adapter) == R"(\=)");
    CHECK(error_in(R"(Name=T\(1\)x)", by_adapter) == "x");
    CHECK(error_in(R"(Name~T\()", by_adapter) == "hang:(");
    CHECK(error_in(R"(Name=T\("a\))", by_adapter) == "hang:\"");
    CHECK(error_in("cat = = a", by_engine) == "=");
    CHECK_THROWS_AS(by_adapter(std::string(101, '(') + "a" + std::string(101, ')')), Error);
}

TEST_CASE("Releases read one text differently", "[filters]") {
    CHECK(nunit::translate(R"(Name=T\(1\))", adapter({4, 1})).value == R"(T\(1\))");
    CHECK(nunit::translate(R"(Name=T\(1\))", adapter({4, 2})).value == "T(1)");
    CHECK(nunit::parse_where("partition == 1/2", adapter({4, 5})).element == "prop");
    CHECK(nunit::parse_where("test == 'a b'", adapter({5, 2})).value == "a b");
    CHECK(nunit::parse_where("test == 'a b'", adapter({6})).value == "ab");
    CHECK(nunit::parse_where("test == T(1) or cat == A", adapter({6})).value == "T(1)orcat==A");

    const std::string selection = R"((FullyQualifiedName=T\("a \| b"\)|FullyQualifiedName=U))";
    CHECK(nunit::names_in_filter(selection, adapter()) == std::vector<std::string>{R"(T("a | b"))", "U"});
    CHECK(nunit::names_in_filter(selection, adapter({6, 2})) == std::vector<std::string>{R"(T("a )", "U"});
    CHECK_FALSE(nunit::names_in_filter("FullyQualifiedName=T&Name=U", adapter()));
}

TEST_CASE("NUnit 4.0 and 4.1 climb one level where two close", "[filters]") {
    const nunit::Filter filter{
        "<filter><or><and><cat>a</cat><not><cat>b</cat></not></and><cat>c</cat></or></filter>"};
    CHECK(nunit::read_filter(filter, {{4, 1}}).expression.value().xml() ==
          "<or><and><cat>a</cat><not><cat>b</cat></not><cat>c</cat></and></or>");
    CHECK_FALSE(nunit::read_filter(filter, {{3, 14}}).misread);
}

TEST_CASE("A pattern is searched for only where .NET and PCRE2 agree", "[filters]") {
    CHECK(nunit::Pattern(R"(^Ca(rt|t)\w+\d{2}$)").found_in("Cartwheel42"));
    CHECK_FALSE(nunit::Pattern("^[^C].*").found_in("Cart"));
    CHECK_THROWS_AS(nunit::Pattern("(open"), nunit::FrameworkException);
    for (const char* foreign : {"[a-z-[aeiou]]", R"(\p{IsGreek})", "(?<n>a)", "a*+", R"(\Qa\E)",
                                "[[:alpha:]]", "a{,2}", "x{1, 2}", "x{ 1}", "x{ ,2}", "x{1,\t}"}) {
        CHECK_THROWS_AS(nunit::Pattern(foreign), Unpredictable);
    }
    CHECK_THROWS_AS(nunit::Pattern("^.$").found_in("😀"), Unpredictable);
    CHECK_THROWS_AS(nunit::Pattern("^(a|aa)+$").found_in(std::string(60, 'a') + "b"), Unpredictable);
}

}  // namespace
}  // namespace testtape::testing
