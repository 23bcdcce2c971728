#include <cli/help/completion.bash.h>
#include <cli/help/completion.fish.h>
#include <cli/help/completion.ps1.h>
#include <cli/help/completion.zsh.h>
#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/help/outline.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

using Parameter = Outline::Parameter;

/// What the words before the cursor leave open.
struct Position {
    const Outline* command = nullptr;
    const Parameter* awaiting = nullptr;  ///< The option whose value comes next.
    std::size_t positionals = 0;
};

const Parameter* option_with_value(const Outline& command, std::string_view name) {
    const auto found = std::ranges::find_if(command.parameters, [&](const Parameter& parameter) {
        return !parameter.positional() && parameter.takes_value &&
               std::ranges::count(parameter.names, name) > 0;
    });
    return found == command.parameters.end() ? nullptr : &*found;
}

Position position_after(const Outline& program, std::span<const std::string> words) {
    Position position{.command = &program};
    for (const std::string& word : words) {
        const auto& commands = position.command->commands;
        const auto command = std::ranges::find(commands, word, &Outline::name);
        if (position.awaiting != nullptr) {
            position.awaiting = nullptr;
        } else if (word.starts_with('-') && word != "-") {
            position.awaiting = option_with_value(*position.command, word);
        } else if (position.positionals == 0 && command != commands.end()) {
            position.command = &*command;
        } else {
            ++position.positionals;
        }
    }
    return position;
}

/// A line for each way to end the last word: the word, a tab and its meaning. With none, the shell offers
/// files.
std::string completions(const Outline& program, std::span<const std::string> words) {
    if (std::ranges::count(words.first(words.size() - 1), "--") > 0) return {};
    const auto [command, awaiting, positionals] = position_after(program, words.first(words.size() - 1));
    const std::string begun(trim(words.back()));
    std::string lines;
    const auto offer = [&](const std::string& word, std::string_view meaning) {
        if (word.starts_with(begun)) lines += fmt::format("{}\t{}\n", word, meaning);
    };
    const auto offer_values = [&](const Parameter& parameter, const std::string& before) {
        for (const std::string& choice : parameter.choices) offer(before + choice, "");
    };

    if (awaiting != nullptr) {
        offer_values(*awaiting, "");
    } else if (const std::size_t equals = begun.find('='); equals != npos) {
        if (const Parameter* option = option_with_value(*command, begun.substr(0, equals)))
            offer_values(*option, begun.substr(0, equals + 1));
    } else if (positionals == 0 || begun.starts_with('-')) {
        for (const Outline& inner : command->commands) offer(inner.name, inner.summary);
        const auto first = std::ranges::find_if(command->parameters, &Parameter::positional);
        if (first != command->parameters.end()) offer_values(*first, "");
        for (const Parameter& parameter : command->parameters) {
            if (parameter.positional() || !begun.starts_with('-')) continue;
            for (const std::string& name : parameter.names) offer(name, parameter.help);
        }
    }
    return lines;
}

class Completion final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("SHELL", shell_, "The shell to print the script for");
        arguments.suggest("SHELL", {"bash", "zsh", "fish", "powershell"});
        arguments_ = arguments;
    }

    /// The scripts call back with the words that were typed, so they hold no list that could fall behind.
    std::vector<std::string>* foreign_arguments() override { return &words_; }

    Exit run() override {
        print(words_.empty() ? std::string(script()) : completions(arguments_->program(), words_));
        return Exit::done;
    }

private:
    [[nodiscard]] std::string_view script() const {
        if (shell_ == "bash") return embedded::completion_bash;
        if (shell_ == "zsh") return embedded::completion_zsh;
        if (shell_ == "fish") return embedded::completion_fish;
        if (shell_ == "powershell" || shell_ == "pwsh") return embedded::completion_ps1;
        throw Error(fmt::format("there is no completion for {}. Name bash, zsh, fish or powershell", shell_));
    }

    std::optional<Arguments> arguments_;
    std::string shell_;
    std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Command> make_completion() { return std::make_unique<Completion>(); }

}  // namespace testtape::cli
