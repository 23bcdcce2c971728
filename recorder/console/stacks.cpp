#include "recorder/console/stacks.hpp"

#include "recorder/console/scan.hpp"

namespace testtape::console {
namespace {

/// `at Shop.Cart.Add(Int32 n)`, with its first word in any language. Several failures of one test have
/// numbers before their first frames.
bool is_frame(std::string_view line) {
    line = trim(line);
    if (!take_all(line, digits).empty() && skip(line, ")")) line = trim(line);
    const std::string_view method = before(after(line, " "), "(");
    return contains(line, "(") && contains(method, ".") && !contains(before(method, "["), " ");
}

/// Dashes mark an inner exception, or one that was thrown again.
bool goes_on(std::string_view line) { return is_frame(line) || trim(line).starts_with("--"); }

void add_frame(std::string& stack, std::string_view line) {
    (stack += stack.empty() ? "   " : "\n   ") += trim(line);
}

}  // namespace

std::string take_stack(std::string& output) {
    std::string stack;
    std::string rest;
    bool ended = false;
    for (std::string_view text = output; !text.empty();) {
        const std::string_view line = take_line(text);
        if (!ended && (stack.empty() ? is_frame(line) : goes_on(line))) {
            add_frame(stack, line);
        } else {
            ended = !stack.empty();
            (rest += rest.empty() ? "" : "\n") += line;
        }
    }
    if (!stack.empty()) output = std::move(rest);
    return stack;
}

std::string stack_at(std::span<const Entry> following) {
    std::string stack;
    if (following.empty() || following.front().kind != Kind::other || !following.front().text.ends_with(':'))
        return stack;
    for (const Entry& entry : following.subspan(1)) {
        if (entry.kind != Kind::other || !goes_on(entry.text)) break;
        add_frame(stack, entry.text);
    }
    return stack;
}

}  // namespace testtape::console
