#include "engine/support/shell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>

#include "engine/support/text.hpp"

namespace testtape {
namespace {

constexpr std::array<std::string_view, 4> shell_names = {"posix", "pwsh", "powershell", "cmd"};

std::atomic<Shell> users_shell = Shell::posix;
std::atomic<bool> is_chosen = false;

/// PowerShell takes the typographic single quotes for the plain one.
std::string for_powershell(std::string text) {
    for (const std::string_view quote : {"'", "‘", "’", "‚", "‛"})
        text = replaced(text, quote, fmt::format("{0}{0}", quote));
    return fmt::format("'{}'", text);
}

/// Quotes protect all but a `%` that may open the name of a variable. That goes outside them, so
/// that the name would start with a quote.
std::string for_cmd(std::string_view word) {
    std::string line(word);
    std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    std::string quoted;
    std::size_t start = 0;
    for (std::size_t at = 0; at + 1 < line.size(); ++at) {
        if (line[at] != '%' || std::isdigit(static_cast<unsigned char>(line[at + 1])) != 0) continue;
        if (at > start) quoted += in_double_quotes(line.substr(start, at - start), "\"\"");
        quoted += '%';
        start = at + 1;
    }
    return quoted + in_double_quotes(line.substr(start), "\"\"");
}

}  // namespace

std::string_view name_of(Shell shell) { return shell_names.at(static_cast<std::size_t>(shell)); }

std::optional<Shell> shell_named(std::string_view name) {
    if (is_one_of(name, {"sh", "bash", "dash", "ash", "ksh", "zsh", "fish"})) return Shell::posix;
    for (std::size_t i = 0; i < shell_names.size(); ++i) {
        if (equal_ignoring_case(name, shell_names[i])) return static_cast<Shell>(i);
    }
    return std::nullopt;
}

void choose_shell(Shell shell) {
    users_shell = shell;
    is_chosen = true;
}

void suggest_shell(Shell shell) {
    if (!is_chosen) users_shell = shell;
}

bool is_plain_for(Shell shell, std::string_view word) {
    if (shell == Shell::posix) return shell_quoted(word) == word;
    // A batch file parts its arguments at `=` and `,`. PowerShell parts -p:A.B at the colon or the dot.
    const bool is_parted = shell != Shell::cmd && word.starts_with('-') && !word.starts_with("--") &&
                           word.find_first_of(".:") != npos;
    const std::string_view signs = shell == Shell::cmd ? "_-+./\\:@" : "_-+./\\:=";
    return !word.empty() && !is_parted && std::ranges::all_of(word, [&](char c) {
        return is_ascii(c) && (std::isalnum(c) != 0 || signs.find(c) != npos);
    });
}

std::string in_double_quotes(std::string_view word, std::string_view quote) {
    std::string quoted = "\"";
    std::size_t backslashes = 0;  // They count double before a quote, and only there.
    for (const char next : word) {
        if (next == '"') {
            quoted.append(backslashes, '\\').append(quote);
        } else {
            quoted += next;
        }
        backslashes = next == '\\' ? backslashes + 1 : 0;
    }
    return quoted.append(backslashes, '\\') + '"';
}

std::string quoted_for(Shell shell, std::string_view word) {
    if (shell == Shell::posix) return shell_quoted(word);
    if (is_plain_for(shell, word)) return std::string(word);
    if (shell == Shell::cmd) return for_cmd(word);
    // Version 5.1 puts double quotes around a word with a blank, and escapes nothing.
    const bool is_misread =
        word.empty() || contains(word, "\"") || (word.ends_with('\\') && contains(word, " "));
    return for_powershell(shell == Shell::windows_powershell && is_misread ? in_double_quotes(word, "\"\"")
                                                                           : std::string(word));
}

std::string typable(std::string_view word) {
    std::string quoted = quoted_for(users_shell, word);
    // Evidence may name cmd while its reader types in a shell that runs commands inside double quotes.
    const bool could_run = contains(word, "$(") || contains(word, "${") || std::ranges::count(word, '`') > 1;
    return users_shell == Shell::cmd && !is_chosen && could_run ? for_powershell(quoted) : quoted;
}

std::string retyped(std::string_view words) {
    if (users_shell == Shell::posix) return std::string(words);
    std::string line;
    for (std::size_t at = 0; (at = words.find_first_not_of(' ', at)) != npos;) {
        std::string word;
        for (bool is_quoted = false; at < words.size() && (is_quoted || words[at] != ' '); ++at) {
            if (words[at] == '\'') {
                is_quoted = !is_quoted;
            } else {
                word += !is_quoted && words.substr(at).starts_with("\\'") ? words[++at] : words[at];
            }
        }
        line += (line.empty() ? "" : " ") + typable(word);
    }
    return line;
}

std::string in_folder(std::string_view folder, std::string_view command) {
    const Shell shell = users_shell;
    if (shell == Shell::posix) return fmt::format("(cd {} && {})", typable(folder), command);
    if (shell == Shell::cmd) return fmt::format("pushd {} && {} & popd", typable(folder), command);
    return fmt::format("pushd -LiteralPath {}; {}; popd", for_powershell(std::string(folder)), command);
}

std::string as_remark(std::string_view text) {
    return fmt::format("  {} {}", users_shell == Shell::cmd ? "& rem" : "#", text);
}

}  // namespace testtape
