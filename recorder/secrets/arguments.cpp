#include "recorder/secrets/arguments.hpp"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/secrets/secrets.hpp"
#include "engine/secrets/spellings.hpp"
#include "engine/support/text.hpp"
#include "recorder/input/lines.hpp"
#include "recorder/secrets/variables.hpp"

namespace testtape::secrets {
namespace {

using Words = std::vector<std::string>;

/// How deep scripts and response files are followed.
constexpr int deepest_script = 3;

/// `--name`, `-name` or `/name`, with or without `=value` or `:value`.
struct Option {
    std::string_view name;
    std::size_t value = npos;  ///< Where it starts in the word.

    explicit Option(std::string_view word) {
        const std::size_t begin = word.starts_with("--") ? 2 : 1;
        if (!word.starts_with('-') && !word.starts_with('/')) return;
        const std::size_t end = word.find_first_of("=:");
        const std::string_view text = word.substr(begin, end - begin);
        if (!std::ranges::all_of(text, [](char c) { return is_plain(c) || c == '-' || c == '.'; })) return;
        name = text;
        if (end != npos) value = end + 1;
    }

    [[nodiscard]] bool sets_parameter() const {
        return is_one_of(name, {"e", "env", "environment", "test-parameter", "testparam", "params"});
    }
    [[nodiscard]] bool sets_properties() const { return is_one_of(name, {"p", "property"}); }

    /// Its value is about names, whatever words it has.
    [[nodiscard]] bool selects() const {
        return is_one_of(name, {"k", "m", "where", "test", "tests", "trait", "category", "deselect"}) ||
               contains(upper_cased(name), "FILTER");
    }
};

/// As a shell would part them.
Words words_in_line(std::string_view line) {
    Words words(1);
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char next = line[at];
        if (next == '\\' && quote != '\'' && at + 1 < line.size() &&
            contains("\"' \\", line.substr(at + 1, 1))) {
            words.back() += line[++at];
        } else if (next == quote || (quote == 0 && (next == '"' || next == '\''))) {
            quote = quote == 0 ? next : '\0';
        } else if (quote != 0 || blanks.find(next) == npos) {
            words.back() += next;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    return words;
}

std::string_view unquoted(std::string_view value) {
    const bool quoted =
        value.size() > 1 && contains("\"'", value.substr(0, 1)) && value.back() == value.front();
    return quoted ? value.substr(1, value.size() - 2) : value;
}

bool is_variable_name(std::string_view name) {
    return !name.empty() &&
           std::ranges::all_of(name, [](char c) { return is_plain(c) || contains(":.-", {&c, 1}); });
}

/// `NAME=VALUE`, from `start`. Gives whether it is one.
bool take_parameter(std::string& word, std::size_t start) {
    const std::size_t sign = word.find('=', start);
    const std::string_view name = std::string_view(word).substr(start, sign - start);
    if (sign == npos || name.empty()) return false;
    if (note_parameter(name, unquoted(std::string_view(word).substr(sign + 1))))
        word.replace(sign + 1, npos, left_out);
    return true;
}

/// `A=1;B=2`. A part without a name goes on with the value before it, as does one between quotes.
void take_properties(std::string& word, std::size_t start) {
    std::string kept = word.substr(0, start);
    std::string pair;
    bool quoted = false;
    for (std::size_t at = start; at < word.size(); ++at) {
        const std::string_view rest = std::string_view(word).substr(at + 1);
        quoted ^= word[at] == '"';
        if (!quoted && contains(";,", word.substr(at, 1)) && contains(rest, "=") &&
            is_variable_name(rest.substr(0, rest.find('=')))) {
            take_parameter(pair, 0);
            kept += std::exchange(pair, "") + word[at];
        } else {
            pair += word[at];
        }
    }
    take_parameter(pair, 0);
    word = kept + pair;
}

/// `TestRunParameters.Parameter(name="user", value="ann")`, with backslashes or without. Gives whether it has
/// one.
bool take_run_parameters(std::string& word) {
    constexpr std::string_view opening = "TestRunParameters.Parameter(";
    constexpr std::string_view quotes = "\\\"' ";
    bool any = false;
    for (std::size_t at = word.find(opening); at != npos; at = word.find(opening, at + 1)) {
        const std::size_t name =
            word.find_first_not_of(quotes, std::min(word.find('=', at), word.size()) + 1);
        const std::size_t comma = word.find(',', name);
        const std::size_t sign = word.find('=', comma);
        if (sign == npos) break;
        const std::string_view rest = std::string_view(word).substr(sign + 1);
        const std::string quote(rest.substr(0, std::min(rest.find_first_not_of('\\'), rest.size()) + 1));
        const bool quoted = quote.ends_with('"') || quote.ends_with('\'');
        const std::size_t begin = sign + 1 + (quoted ? quote.size() : 0);
        const std::size_t end = std::min(word.find(quoted ? quote + ")" : ")", begin), word.size());
        const std::size_t name_end = word.find_last_not_of(quotes, comma - 1) + 1;
        if (note_parameter(word.substr(name, name_end - name), word.substr(begin, end - begin)))
            word.replace(begin, end - begin, left_out);
        any = true;
    }
    return any;
}

class ArgumentReader {
public:
    explicit ArgumentReader(int depth = 0) : depth_(depth) {}

    void read(Words& words) {
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::string word = words[i];
            const Option option(word);
            const bool has_next = i + 1 < words.size() && !words[i + 1].starts_with('-');
            if (option.name.empty()) {
                take_plain(words[i]);
            } else if (option.value != npos) {
                take_value(option, words[i], option.value);
            } else if (has_next && take_value(option, words[i + 1], 0)) {
                ++i;
                // This one takes any number.
                while (option.name == "test-parameter" && i + 1 < words.size() &&
                       !words[i + 1].starts_with('-') && take_parameter(words[i + 1], 0)) {
                    ++i;
                }
            }
            of_env_ = file_name(word) == "env" || (of_env_ && (word.starts_with('-') || contains(word, "=")));
        }
    }

    void read_line(std::string_view line) const {
        if (depth_ >= deepest_script) return;
        Words words = words_in_line(line);
        for (std::string& word : words) {
            if (word.ends_with(';')) word.pop_back();
        }
        ArgumentReader(depth_ + 1).read(words);
    }

private:
    /// Gives whether the word from `start` is the option's value.
    bool take_value(const Option& option, std::string& word, std::size_t start) const {
        const std::string value = word.substr(start);
        if (option.selects()) return true;
        if (option.sets_parameter()) return take_parameter(word, start);
        if (option.sets_properties()) {
            // A property may hand arguments on.
            if (contains(value, " ")) read_line(unquoted(value.substr(value.find('=') + 1)));
            take_properties(word, start);
            return true;
        }
        // After a flag such as --no-auth comes what is to be tested.
        if (is_secret_name(option.name) && !is_path(value.substr(0, value.find("::")))) {
            note_parameter(option.name, value);
            word.replace(start, npos, left_out);
            return true;
        }
        if (start > 0) note_inside(value);
        return false;
    }

    void take_plain(std::string& word) const {
        constexpr std::string_view setting = "RunConfiguration.EnvironmentVariables.";
        const std::size_t sign = word.find('=');
        const std::string name = word.substr(0, sign);
        const bool assigns = sign != npos && is_variable_name(name);
        if (word.starts_with(setting) && take_parameter(word, setting.size())) return;
        if (assigns && of_env_) {
            note_variable(name, word.substr(sign + 1));
            word.replace(sign + 1, npos, left_out);
        } else if (word.starts_with('@')) {
            read_response_file(word.substr(1));
        } else if (contains(word, " ") && !word.starts_with("TestRunParameters.") &&
                   !name.ends_with("Where")) {
            read_line(word);
            if (assigns) note_inside(word);
            take_run_parameters(word);
        } else if (assigns && !name.ends_with("Where")) {
            note_variable(name.substr(name.rfind('.') + 1), word.substr(sign + 1));
        } else if (!take_run_parameters(word) && !assigns && !contains(word, "::")) {
            note_inside(word);
        }
    }

    void read_response_file(const std::filesystem::path& file) const try {
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(file, ignored)) return;
        read_line(text_of_file(file));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the command says what is wrong with it
    }

    int depth_;
    bool of_env_ = false;  ///< The words so far are those that `env` takes for itself.
};

}  // namespace

Words note_arguments(Words words) {
    ArgumentReader().read(words);
    for (std::string& word : words) known().mask(word, Text::logged);
    return words;
}

void note_command_line(std::string_view line) {
    std::string whole(line);
    take_run_parameters(whole);
    ArgumentReader().read_line(whole);
}

Words note_command(const CommandLine& command) {
    for (const auto& [name, value] : command.variables) note_variable(name, value);
    Words words = command.arguments;
    words.insert(words.begin(), command.program.string());
    return note_arguments(std::move(words));
}

}  // namespace testtape::secrets
