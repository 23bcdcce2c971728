#include "replay/reqnroll/generated.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/contracts/error.hpp"
#include "replay/reqnroll/tokens.hpp"

// A member, in short:
//
//   [global::Xunit.InlineDataAttribute("1", "2", new string[0])]
//   public async Task Sell(string n, string @__pickleIndex, string[] exampleTags) {
//       var scenarioInfo = new global::Reqnroll.ScenarioInfo("Sell <n>", null, ...);
//   #line 21
//       this.ScenarioInitialize(scenarioInfo, ruleInfo);
//   #line 22
//       await testRunner.WhenAsync(string.Format("{0} loaves", n), ((string)(null)), ..., "Wenn ");
//   }

namespace testtape::reqnroll {
namespace {

using Code = std::span<const Token>;
/// Of a call. One that is not just a string is nothing.
using Literals = std::vector<std::optional<std::string>>;

/// Of xUnit, NUnit, TUnit and MSTest. The code shows which provider made it, so no package is looked at.
bool is_row_attribute(std::string_view name) {
    constexpr std::array<std::string_view, 4> names = {"InlineData", "TestCase", "Arguments", "DataRow"};
    constexpr std::string_view suffix = "Attribute";
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    return std::ranges::find(names, name) != names.end();
}

bool is_step_call(std::string_view name) {
    constexpr std::array<std::string_view, 5> names = {"Given", "When", "Then", "And", "But"};
    constexpr std::string_view suffix = "Async";
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    return std::ranges::find(names, name) != names.end();
}

int nesting_of(const Token& token) {
    if (token.is('(') || token.is('[') || token.is('{')) return 1;
    return token.is(')') || token.is(']') || token.is('}') ? -1 : 0;
}

/// What stands between the commas in the brackets that `code` starts with.
std::vector<Code> items_in(Code code) {
    std::vector<Code> items;
    std::size_t start = 1;
    int depth = 0;
    for (std::size_t i = 0; i < code.size(); ++i) {
        depth += nesting_of(code[i]);
        if (depth > 1 || (depth == 1 && !code[i].is(','))) continue;
        if (i > start) items.push_back(code.subspan(start, i - start));
        if (depth <= 0) break;
        start = i + 1;
    }
    return items;
}

Literals literals_in(Code code) {
    Literals literals;
    for (const Code item : items_in(code)) {
        const bool is_string = item.size() == 1 && item[0].kind == Token::Kind::string;
        literals.push_back(is_string ? std::optional(item[0].value) : std::nullopt);
    }
    return literals;
}

std::string literal_at(Code code, std::size_t place) {
    const Literals literals = literals_in(code);
    return place < literals.size() ? literals[place].value_or("") : "";
}

bool is_call(Code code, std::size_t i) {
    return code[i].kind == Token::Kind::word && i + 1 < code.size() && code[i + 1].is('(');
}

/// MSTest has `notUsed6248` if there is only one column.
Example example_of(const Literals& literals, const std::vector<std::string_view>& parameters) {
    Example example;
    for (std::size_t i = 0; i < std::min(literals.size(), parameters.size()); ++i) {
        if (!literals[i] || parameters[i] == "notUsed6248" || parameters[i] == "exampleTags") continue;
        if (parameters[i] != "__pickleIndex") {
            example.cells.push_back(*literals[i]);
        } else if (const auto index = parse_integer(*literals[i]); index >= 0) {
            example.pickle = static_cast<std::size_t>(*index);
        }
    }
    return example;
}

class ClassScanner {
public:
    explicit ClassScanner(std::string_view code) : tokens_(code) {}

    Generated scan() && {
        find_class();
        while (read_member()) take_member();
        for (const auto& [caller, callee, literals] : calls_) {
            const auto outline = outlines_.find(callee);
            if (outline == outlines_.end()) continue;
            Example& example = generated_.methods[outline->second.method].examples.emplace_back(
                example_of(literals, outline->second.parameters));
            example.method = caller;
        }
        return std::move(generated_);
    }

private:
    struct Call {
        std::string_view caller;
        std::string_view callee;
        Literals literals;
    };

    struct Outline {
        std::size_t method = 0;
        std::vector<std::string_view> parameters;
    };

    Token next(std::string_view otherwise) {
        Token token = tokens_.next();
        if (token.kind == Token::Kind::end)
            throw Error(fmt::format("line {}: {}. Build the project again", tokens_.line(), otherwise));
        return token;
    }

    void find_class() {
        constexpr std::string_view none = "this generated code has no class";
        for (Token token = next(none); !token.is("class"); token = next(none)) {
            if (!token.is("namespace")) continue;
            for (token = next(none); token.kind == Token::Kind::word || token.is('.'); token = next(none))
                generated_.type += token.text;
            generated_.type += '.';
        }
        generated_.type += next(none).text;
        while (!next(none).is('{')) {
        }
    }

    /// Only one member is held at a time. False at the end of the class.
    bool read_member() {
        member_.clear();
        for (int depth = 0;;) {
            Token token = next("this generated code is cut short");
            depth += nesting_of(token);
            if (depth < 0) return false;
            if (depth == 0 && token.kind == Token::Kind::line_directive) continue;
            const bool ends = depth == 0 && (token.is(';') || token.is('}'));
            member_.push_back(std::move(token));
            if (ends) return true;
        }
    }

    void take_member() {
        const Code code = member_;
        std::vector<Literals> rows;
        bool has_attributes = false;
        std::size_t i = 0;
        for (int depth = 0; i < code.size() && (depth > 0 || !is_call(code, i)); ++i) {
            if (depth == 0 && code[i].is("class")) return;
            has_attributes = has_attributes || (i == 0 && code[i].is('['));
            if (depth == 1 && is_call(code, i) && is_row_attribute(code[i].text))
                rows.push_back(literals_in(code.subspan(i + 1)));
            depth += nesting_of(code[i]);
        }
        if (i == code.size()) return;
        Method method{.name = std::string(code[i].text), .is_test = has_attributes};
        if (!take_body(code.subspan(i), method)) return;
        std::vector<std::string_view> parameters;
        for (const Code parameter : items_in(code.subspan(i + 1)))
            parameters.push_back(parameter.back().text);
        method.has_parameters = !parameters.empty();
        for (const Literals& row : rows) method.examples.push_back(example_of(row, parameters));
        const std::size_t index = generated_.methods.size();
        if (method.has_parameters && rows.empty()) outlines_[method.name] = {index, std::move(parameters)};
        generated_.by_title[method.title].push_back(index);
        generated_.hints.scenario_lines.emplace(method.title, method.line);
        generated_.methods.push_back(std::move(method));
    }

    /// `code` starts with the member's name. Whether it is a scenario.
    bool take_body(Code code, Method& method) {
        bool is_scenario = false;
        std::optional<Call> call;
        for (std::size_t i = 0; i < code.size(); ++i) {
            const Token& token = code[i];
            if (token.kind == Token::Kind::line_directive && method.line == 0)
                method.line = static_cast<std::uint32_t>(parse_integer(token.text).value_or(0));
            if (!is_call(code, i)) continue;
            const Code arguments = code.subspan(i + 1);
            const std::string_view owner = i >= 2 && code[i - 1].is('.') ? code[i - 2].text : "";
            if (owner == "this") {
                if (!call) call = {code[0].text, token.text, literals_in(arguments)};
            } else if (token.is("ScenarioInfo") && i > 0) {
                is_scenario = true;
                method.title = literal_at(arguments, 0);
            } else {
                take_hint(owner, token.text, arguments);
            }
        }
        if (!is_scenario && method.is_test && call) calls_.push_back(std::move(*call));
        return is_scenario;
    }

    void take_hint(std::string_view owner, std::string_view name, Code arguments) {
        const auto add = [&](auto& words, std::size_t place) {
            if (std::string word = literal_at(arguments, place); !word.empty()) words.insert(std::move(word));
        };
        if (name == "RuleInfo") add(generated_.hints.rule_titles, 0);
        if (owner == "testRunner" && is_step_call(name)) add(generated_.hints.step_keywords, 3);
        if (name == "FeatureInfo" && generated_.feature_title.empty())
            generated_.feature_title = literal_at(arguments, 2);
    }

    Tokens tokens_;
    std::vector<Token> member_;
    std::vector<Call> calls_;
    TextMap<Outline> outlines_;
    Generated generated_;
};

}  // namespace

Generated read_generated(std::string_view code) { return ClassScanner(code).scan(); }

}  // namespace testtape::reqnroll
