#include "recorder/console/lines.hpp"

#include <utility>

#include "recorder/console/scan.hpp"

namespace testtape::console {
namespace {

constexpr std::size_t longest_prefix = 200;
constexpr int most_prefixes = 8;

/// Moves past what follows an escape character: `[31;1m`, or `]8;;file:///x` and its end.
void skip_sequence(std::string_view& text) {
    if (skip(text, "[")) {
        take_all(text, "0123456789;:?<=>");
    } else if (skip(text, "]")) {
        text.remove_prefix(std::min(text.find_first_of("\a\x1b"), text.size()));
        if (!text.starts_with('\a')) return;
    } else {
        take_all(text, "()");
    }
    text.remove_prefix(text.empty() ? 0 : 1);
}

/// Editors and browsers show the escape character as a sign of their own, and copy that.
bool skip_escape(std::string_view& text) {
    if (skip(text, "\x1b")) return true;
    std::string_view rest = text;
    if (!skip_any(rest, {"\u241b", "\ufffd", "\u2190", "^["}) || !rest.starts_with('[')) return false;
    const auto end = rest.find_first_not_of("0123456789;?", 1);
    if (end == npos || !contains("mKJFGDhl", rest.substr(end, 1))) return false;
    text = rest;
    return true;
}

std::string visible(std::string_view raw) {
    const auto is_plain = [](char c) { return c >= ' ' && c != '^' && is_ascii(c); };
    std::string text(raw.begin(), std::ranges::find_if_not(raw, is_plain));
    raw.remove_prefix(text.size());
    bool returned = false;
    while (!raw.empty()) {
        const char next = raw.front();
        if ((next == '\x1b' || next == '^' || !is_ascii(next)) && skip_escape(raw)) {
            skip_sequence(raw);
        } else if (next == '\r') {
            returned = true;
            raw.remove_prefix(1);
        } else if (next == '\0') {
            raw.remove_prefix(1);
        } else if (is_ascii(next) || !skip(raw, "\ufeff")) {
            if (std::exchange(returned, false)) text.clear();
            const bool is_blank = !is_ascii(next) && skip_any(raw, {"\u00a0", "\u202f"});
            text += is_blank ? ' ' : next;
            raw.remove_prefix(is_blank ? 0 : 1);
        }
    }
    return text;
}

/// A 9 in the pattern stands for a digit.
bool skip_like(std::string_view& text, std::string_view pattern) {
    const auto fits = [](char wanted, char c) { return wanted == '9' ? c >= '0' && c <= '9' : c == wanted; };
    if (!std::ranges::equal(pattern, text.substr(0, pattern.size()), fits)) return false;
    text.remove_prefix(pattern.size());
    return true;
}

/// `2026-03-01T09:15:02.5451387Z `, `09:15:02 `, or `Sun, 01 Mar 2026 09:15:02 GMT ` from GitHub's page.
bool skip_time(std::string_view& text) {
    std::string_view rest = text;
    if (rest.find(", ") == 3 && rest.substr(0, 30).find(" GMT") == 25) {
        rest.remove_prefix(29);
    } else {
        if (!skip_like(rest, "9999-99-99T")) skip_like(rest, "9999-99-99 ");
        if (!skip_like(rest, "99:99:99")) return false;
        take_all(rest, "0123456789.,:+-Z");
    }
    if (!rest.empty() && !skip_any(rest, {" ", "\t"})) return false;
    // GitLab goes on with the stream's number.
    if (!skip_like(rest, "99O ")) skip_like(rest, "99E ");
    text = rest;
    return true;
}

/// `build<TAB>Run tests<TAB>2026-03-01T09:15:02Z`, from `gh run view --log`.
bool skip_job(std::string_view& text) {
    const std::string_view rest = after(after(text.substr(0, longest_prefix), "\t"), "\t");
    if (std::string_view time = rest; !skip_like(time, "9999-99-99T")) return false;
    text.remove_prefix(static_cast<std::size_t>(rest.data() - text.data()));
    return true;
}

bool has_clock(std::string_view text) {
    for (; !text.empty(); text.remove_prefix(1)) {
        if (skip_like(text, "9:99:99")) return true;
    }
    return false;
}

/// TeamCity's `[09:15:02]W:<TAB> [Step 1/2] `, Jenkins's `[2026-03-01T09:15:02.545Z] `, and Visual Studio's
/// `[3/1/2026 9:15:02 AM Informational] `.
bool skip_bracket(std::string_view& text) {
    if (skip_any(text, {"[Informational] ", "[Warning] ", "[Error] "})) return true;
    const auto end = text.substr(0, longest_prefix).find(']');
    if (!text.starts_with('[') || end == npos || !starts_with_digit(text.substr(1)) ||
        !has_clock(text.substr(0, end)))
        return false;
    text.remove_prefix(end + 1);
    const bool has_level = skip_any(text, {" :", "W:", "E:", "i:", "F:", ":"});
    std::string_view block = text;
    const bool nested = take_all(block, " \t").find('\t') != npos;
    const auto block_end = block.substr(0, longest_prefix).find(']');
    if (block.starts_with('[') && block_end != npos && !block.starts_with("[xUnit.net ") &&
        (has_level || nested || text.starts_with('[') || block.starts_with("[Step "))) {
        text = block.substr(block_end + 1);
    } else {
        take_all(text, "\t");
    }
    skip(text, " ");
    return true;
}

/// Docker's `#12 3.456 ` and `tests-1  | `, and the `> ` of a quotation.
bool skip_margin(std::string_view& text) {
    std::string_view rest = text;
    bool found = false;
    if (skip(rest, "#")) {
        found = !take_all(rest, digits).empty() && skip(rest, " ") &&
                contains(take_all(rest, "0123456789."), ".");
    } else if (skip(rest, ">")) {
        found = true;
    } else {
        const std::string_view name = take_all(rest, "abcdefghijklmnopqrstuvwxyz0123456789_-.");
        found = !name.empty() && !take_all(rest, " ").empty() && skip(rest, "|");
    }
    if (!found || (!rest.empty() && !skip(rest, " "))) return false;
    text = rest;
    return true;
}

bool skip_tag(std::string_view& text, Mark& mark) {
    if (skip_any(text, {"##[command]", "[command]"})) {
        mark = Mark::command;
    } else if (starts_with_any(text, {"##[section]", "##[group]Run "})) {
        mark = Mark::step;
        text = after(text, "]");
    } else if (skip(text, "##[debug]")) {
        mark = Mark::debug;
    } else {
        return skip_any(text, {"##[error]", "##[warning]", "::error::", "::warning::"});
    }
    return true;
}

}  // namespace

std::size_t Line::width() const {
    return static_cast<std::size_t>(indent + trailing) + length_in_characters(text);
}

Line undecorated(std::string_view raw) {
    const std::string shown = visible(raw);
    std::string_view text = shown;
    Line line;
    for (int i = 0; i < most_prefixes; ++i) {
        if (!skip_time(text) && !skip_bracket(text) && !skip_tag(text, line.mark) && !skip_job(text) &&
            !skip_margin(text))
            break;
    }
    line.indent = static_cast<int>(std::min(take_all(text, " \t").size(), longest_prefix));
    // MSBuild numbers the lines of each project.
    if (std::string_view rest = text; !take_all(rest, digits).empty() && skip(rest, ">")) {
        text = rest;
        line.indent = static_cast<int>(std::min(take_all(text, " ").size(), longest_prefix));
    }
    line.text = trim(text);
    line.trailing = static_cast<int>(std::min(text.size() - line.text.size(), longest_prefix));
    return line;
}

}  // namespace testtape::console
