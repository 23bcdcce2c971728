#include "analyzers/platform/stack.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"

namespace testtape::platform {
namespace {

/// `at Shop.Cart.Add(Int32 n) in ...`, where the first word may be in any language.
std::optional<std::string_view> method_in(std::string_view line) {
    const std::size_t blank = line.find(' ');
    const std::size_t bracket = line.find('(');
    constexpr std::size_t longest_word = 9;
    if (blank > longest_word || bracket == std::string_view::npos || bracket < blank) return std::nullopt;
    const std::string_view method = line.substr(blank + 1, bracket - blank - 1);
    const bool is_stub = method.starts_with("InvokeStub_") || method.starts_with("DynamicClass.");
    if (is_stub) return "System.";
    return contains(method, ".") && !contains(method, " ") ? std::optional(method) : std::nullopt;
}

/// `Cart+<Add>d__1.MoveNext` and `Cart.<>c.<Add>b__1_0` give `Cart.Add`.
std::string as_written(std::string_view method) {
    const std::size_t generated = method.find('<');
    if (generated == std::string_view::npos || generated == 0) return std::string(method);
    std::string_view name = method.substr(method.rfind('<') + 1);
    name = name.substr(0, name.find('>'));
    return std::string(method.substr(0, generated - 1)) + '.' + std::string(name);
}

}  // namespace

std::string gist_of(std::string_view text) {
    constexpr std::size_t most_lines = 3;
    const auto lines = lines_of(text);
    std::string gist;
    for (std::size_t i = 0; i < std::min(lines.size(), most_lines) && !method_in(lines[i]); ++i) {
        if (i > 0 && lines[i].ends_with(':')) break;
        gist += (i > 0 ? " " : "") + lines[i];
    }
    constexpr std::string_view inner = "---> ";
    const auto backwards = lines | std::views::reverse;
    const auto innermost =
        std::ranges::find_if(backwards, [&](const auto& line) { return line.starts_with(inner); });
    if (innermost != backwards.end() && !contains(gist, *innermost)) gist += ' ' + *innermost;
    return gist;
}

std::vector<std::string> own_methods_in(std::string_view text) {
    constexpr auto foreign =
        std::to_array<std::string_view>({"System.", "Microsoft.", "NUnit.", "Xunit.", "Interop"});
    std::vector<std::string> methods;
    for (const std::string& line : lines_of(text)) {
        const auto method = method_in(line);
        if (method && std::ranges::none_of(foreign, [&](auto start) { return method->starts_with(start); }))
            methods.push_back(as_written(*method));
    }
    return methods;
}

}  // namespace testtape::platform
