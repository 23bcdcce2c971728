#include "recorder/console/command_line.hpp"

#include <cctype>
#include <charconv>
#include <cstdint>
#include <span>

#include "engine/support/escapes.hpp"
#include "recorder/console/scan.hpp"

namespace testtape::console {
namespace {

enum class Shell : std::uint8_t { unknown, posix, powershell, cmd, none };

constexpr std::size_t longest_prompt = 300;

/// `$ `, `me@box:~/shop$ `, `+ ` of `set -x`, `PS C:\shop> `, `C:\shop>`.
Shell skip_prompt(std::string_view& line) {
    const std::string_view start = line.substr(0, longest_prompt);
    const auto end_at = [&](std::size_t end, Shell shell) {
        if (end == npos) return Shell::unknown;
        line = trim(line.substr(end + 1));
        return shell;
    };
    if (starts_with_any(start, {"PS ", "PS>"})) return end_at(start.find('>'), Shell::powershell);
    if (start.find(":\\") == 1 && !contains(before(start, ">"), ".exe"))
        return end_at(start.find('>'), Shell::cmd);
    if (skip_any(line, {"$ ", "% ", "+ ", "++ ", "\u276f "})) return Shell::posix;
    const std::size_t sign = std::min({start.find("$ "), start.find("% "), start.find("# ")});
    const bool names_user = contains(before(start, " "), "@") || start.starts_with("bash-");
    return names_user ? end_at(sign, Shell::posix) : Shell::unknown;
}

struct Word {
    std::string text;
    bool expands = false;  ///< The shell puts something else in its place.
    std::size_t start = 0;
    std::size_t end = 0;
};

/// Splits a line as one shell would.
class WordSplitter {
public:
    WordSplitter(std::string_view line, Shell shell) : line_(line), shell_(shell) {}

    std::vector<Word> words() {
        std::vector<Word> all;
        while ((at_ = line_.find_first_not_of(" \t", at_)) != npos) all.push_back(word());
        return all;
    }

private:
    [[nodiscard]] bool next_is(std::string_view any_of) const {
        return at_ < line_.size() && any_of.find(line_[at_]) != npos;
    }

    [[nodiscard]] bool is_escape(char c, char quote) const {
        if (quote == '\'' || at_ == line_.size()) return false;
        if (shell_ == Shell::posix) return c == '\\' && (quote == 0 || next_is("\\\"$`"));
        if (c == '\\') return next_is("\"");
        return (shell_ == Shell::powershell && c == '`') || (shell_ == Shell::cmd && c == '^' && quote == 0);
    }

    [[nodiscard]] bool starts_variable(char c, char quote) const {
        if (shell_ == Shell::none || at_ == line_.size()) return false;
        const bool before_name = std::isalpha(static_cast<unsigned char>(line_[at_])) != 0 || next_is("_");
        if (c == '%') return shell_ != Shell::posix && before_name && line_.find('%', at_) != npos;
        return c == '$' && (quote != '\'' ? before_name || next_is("{(@*123456789") : next_is("{("));
    }

    Word word() {
        Word word{.start = at_};
        const bool has_single_quotes = shell_ != Shell::cmd && shell_ != Shell::none;
        char quote = 0;
        while (at_ < line_.size() && (quote != 0 || !next_is(" \t"))) {
            const char c = line_[at_++];
            if (is_escape(c, quote) || (c == quote && shell_ != Shell::posix && next_is({&quote, 1}))) {
                word.text += line_[at_++];
            } else if (quote != 0 && c == quote) {
                quote = 0;
            } else if (quote == 0 && (c == '"' || (c == '\'' && has_single_quotes))) {
                quote = c;
            } else {
                // A bare operator in a filter ends the command there, which its writer seldom meant.
                const bool is_operator = quote == 0 && (c == '|' || c == '&') && shell_ != Shell::none;
                word.expands |= is_operator || starts_variable(c, quote);
                word.text += c;
            }
        }
        word.expands |= quote != 0 || contains(word.text, "***");  // A build server hides secrets so.
        word.end = at_;
        return word;
    }

    std::string_view line_;
    Shell shell_;
    std::size_t at_ = 0;
};

bool is_program(std::string_view path, std::string_view name) {
    std::string_view file = file_name(path);
    if (is_assembly(file)) file.remove_suffix(4);
    return equal_ignoring_case(file, name);
}

/// The value of `--name value`, `--name=value` or `/Name:value`; nothing for another option.
std::optional<Word> value_of(std::span<const Word> words, std::string_view name, Shell shell) {
    std::string_view text = words.front().text;
    if (!skip_any(text, {"--", "-", "/"}) || !equal_ignoring_case(text.substr(0, name.size()), name))
        return std::nullopt;
    text.remove_prefix(name.size());
    Word value{.expands = words.front().expands};
    if (text.empty() && words.size() > 1) {
        words = words.subspan(1);
        value = words.front();
    } else if (skip_any(text, {":", "="})) {
        value.text = text;
    } else {
        return std::nullopt;
    }
    // A server on Linux shows an argument with blanks as it does several.
    const bool goes_on = words.size() > 1 && !starts_with_any(words[1].text, {"-", "/"});
    value.expands |= shell == Shell::none && goes_on && !is_assembly(words[1].text) &&
                     !contains(words[1].text, "proj") && !contains(words[1].text, ".sln");
    return value;
}

void read_arguments(std::span<const Word> words, Shell shell, bool builds, Command& command) {
    bool inline_settings = false;
    for (; !words.empty(); words = words.subspan(1)) {
        const Word& word = words.front();
        std::optional<Word> filter;
        for (const auto* name : {"filter", "TestCaseFilter", "p:VSTestTestCaseFilter"}) {
            if (!filter) filter = value_of(words, name, shell);
        }
        if (filter) {
            if (!filter->expands && !filter->text.empty()) command.filter = filter->text;
            if (filter->start != 0) words = words.subspan(1);
        } else if (word.text == "--") {
            inline_settings = true;
        } else if (word.expands || word.text.starts_with('-')) {
            continue;
        } else if (inline_settings) {
            const std::string_view name = before(word.text, "=");
            const std::string_view value = trim(after(word.text, "="));
            if (contains(name, ".") && !contains(name, "(") && !value.empty())
                command.settings.push_back({std::string(name), std::string(value)});
        } else if (is_assembly(word.text) && word.text.find_first_of("*:", 2) == npos &&
                   !word.text.starts_with('*')) {
            command.assemblies.push_back(word.text);
        }
    }
    std::ranges::reverse(command.settings);
    if (command.filter && builds && command.assemblies.empty())
        command.filter = percent_decoded(*command.filter);
}

std::optional<Command> read_as(std::string_view line, Shell shell, bool prompted) {
    const std::vector<Word> all = WordSplitter(line, shell).words();
    const auto is_runner = [&](const Word& word) {
        const std::string_view raw = line.substr(word.start, word.end - word.start);
        return is_program(word.text, "dotnet") || is_program(raw, "dotnet") ||
               is_program(word.text, "vstest.console") || is_program(raw, "vstest.console");
    };
    const auto program = std::ranges::find_if(all, is_runner);
    if (program == all.end()) return std::nullopt;
    // Without a prompt, only variables and the first words of a path with blanks may come before it.
    const bool in_path = line.find(":\\") == 1;
    const auto is_variable = [](const Word& word) { return contains(word.text, "=") || word.text == "&"; };
    if (!prompted && !in_path && !std::all_of(all.begin(), program, is_variable)) return std::nullopt;

    const auto end = std::find_if(program, all.end(), [&](const Word& word) {
        return shell != Shell::none &&
               starts_with_any(line.substr(word.start), {"|", "&", ";", ">", "2>", "1>", "#"});
    });
    std::span<const Word> arguments(std::min(program + 1, end), end);
    if (arguments.empty()) return std::nullopt;
    const std::size_t start = in_path && !prompted ? 0 : program->start;
    Command command{.text = std::string(line.substr(start, arguments.back().end - start))};
    std::transform(program, end, std::back_inserter(command.words), std::mem_fn(&Word::text));
    const std::string_view verb = arguments.front().text;
    if (!contains(upper_cased(program->text), "VSTEST.CONSOLE") && verb != "test" && verb != "vstest") {
        if (verb != "run" && verb != "exec" && !is_assembly(verb)) return std::nullopt;
        command.application = !is_program(verb, "vstest.console");
    }
    read_arguments(arguments, shell, verb == "test", command);
    std::erase_if(command.assemblies,
                  [](const std::string& path) { return is_program(path, "vstest.console"); });
    return command;
}

}  // namespace

std::optional<Command> command_in(std::string_view line, bool verbatim) {
    if (!contains(line, "dotnet") && !contains(line, "vstest.console")) return std::nullopt;
    if (line.size() > 2 && line.starts_with('`') && line.ends_with('`'))
        line = line.substr(1, line.size() - 2);
    // TeamCity's and Docker's words for it.
    verbatim = verbatim || skip(line, "Starting: ");
    if (line.starts_with('#') && contains(line, "] RUN ")) line = after(line, "] RUN ");
    const Shell shell = verbatim ? Shell::none : skip_prompt(line);
    const bool prompted = shell != Shell::unknown;
    std::optional<Command> command = read_as(line, shell, prompted);
    if (command && !prompted && !contains(line, ":\\") && !contains(line, ".\\")) {
        // The shells differ on a backslash and on a doubled quote.
        const auto other = read_as(line, Shell::posix, false);
        if (!other || other->filter != command->filter) command->filter.reset();
        if (!other || other->settings != command->settings) command->settings.clear();
    }
    if (!command) return command;
    command->prompted = prompted;
    command->shell = shell == Shell::powershell ? "pwsh" : shell == Shell::cmd ? "cmd" : "";
    return command;
}

std::vector<std::string> words_in(std::string_view line) {
    skip_prompt(line);
    std::vector<std::string> words;
    for (Word& word : WordSplitter(line, Shell::unknown).words()) {
        if (!words.empty() &&
            starts_with_any(line.substr(word.start), {"|", "&", ";", "> ", ">>", "2>", "1>"}))
            break;
        words.push_back(std::move(word.text));
    }
    return words;
}

bool has_prompt(std::string_view line) {
    return !line.starts_with('+') && skip_prompt(line) != Shell::unknown;
}

}  // namespace testtape::console
