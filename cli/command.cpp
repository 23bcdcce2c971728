#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>

#include "cli/help/outline.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/log.hpp"
#include "engine/support/text.hpp"
#include "live/origin/shell.hpp"
#include "live/os/temporary_folder.hpp"
#include "live/terminal.hpp"
#include "schemas/embedded.h"

namespace testtape::cli {
namespace {

Outline::Parameter parameter_of(const CLI::Option& option) {
    Outline::Parameter parameter{.names = CLI::detail::split(option.get_name(false, true), ','),
                                 .help = option.get_description(),
                                 .takes_value = option.get_items_expected_max() > 0,
                                 .required = option.get_required(),
                                 .repeats = option.get_expected_max() > 1};
    if (option.get_positional()) parameter.names = {option.get_name(true)};
    // The parser keeps choices only as the text "{a,b}" that it shows in help.
    const std::string type = option.get_type_name();
    if (const std::size_t open = type.find('{'); open != std::string::npos)
        parameter.choices = CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
    return parameter;
}

Outline outline_of(const CLI::App& app) {
    Outline outline{.name = app.get_name(), .summary = app.get_description()};
    for (const CLI::Option* option : app.get_options()) outline.parameters.push_back(parameter_of(*option));
    for (const CLI::App* command : app.get_subcommands({})) outline.commands.push_back(outline_of(*command));
    return outline;
}

/// A blank before it keeps the parser from taking such a word for an option.
void mask_option(std::string& word) {
    if (word.starts_with('-') && word.find(' ') < word.find('=')) word.insert(0, " ");
}

/// The words after the command's name, but for those that are another program's.
std::vector<std::string> words_for(Command& command, const Arguments& declared,
                                   std::vector<std::string> words) {
    if (command.takes_options_as_text()) std::ranges::for_each(words, mask_option);
    if (auto* foreign = command.foreign_arguments()) {
        const auto dashes = std::ranges::find(words, "--");
        if (dashes != words.end()) foreign->assign(dashes + 1, words.end());
        words.erase(dashes, words.end());
    }
    return declared.sifted(std::move(words));
}

}  // namespace

void Arguments::flag(const std::string& names, bool& target, const std::string& help) {
    if (CLI::Option* shared = app_->get_option_no_throw(names)) {
        shared->each([&target](const std::string& value) { target = CLI::detail::to_flag_value(value) > 0; });
    } else {
        app_->add_flag(names, target, help);
    }
}

void Arguments::option(const std::string& names, std::string& target, const std::string& help) {
    app_->add_option(names, target, help)->type_name("");
}

void Arguments::option(const std::string& names, std::optional<std::string>& target,
                       const std::string& help) {
    const bool may_lack_value = names.ends_with('?');
    app_->add_option_function<std::string>(
            names.substr(0, names.find('?')), [&target](const std::string& value) { target = value; }, help)
        ->expected(may_lack_value ? 0 : 1, 1)
        ->type_name("");
}

void Arguments::repeated(const std::string& names, std::vector<std::string>& target,
                         const std::string& help) {
    app_->add_option(names, target, help)->allow_extra_args(false)->type_name("");
}

void Arguments::several(const std::string& names, std::vector<std::string>& target, const std::string& help) {
    app_->add_option(names, target, help)->type_name("");
}

void Arguments::required(const std::string& names, std::string& target, const std::string& help) {
    app_->add_option(names, target, help)->required()->type_name("");
}

void Arguments::required(const std::string& names, std::vector<std::string>& target,
                         const std::string& help) {
    app_->add_option(names, target, help)->required()->type_name("");
}

void Arguments::some_of(const std::string& names, std::vector<std::string>& target,
                        const std::vector<std::string>& choices, const std::string& help) {
    app_->add_option(names, target, help)
        ->allow_extra_args(false)
        ->delimiter(',')
        ->check(CLI::IsMember(choices))
        ->type_name("");
}

void Arguments::suggest(const std::string& name, const std::vector<std::string>& choices) {
    app_->get_option(name)->type_name("{" + CLI::detail::join(choices) + "}");
}

Outline Arguments::program() const { return outline_of(*app_->get_parent()); }

std::vector<std::string> Arguments::sifted(std::vector<std::string> words) const {
    if (!sifter_) return words;
    return sifter_(words, [this](const std::string& word) -> std::optional<std::size_t> {
        const bool is_short_with_number =
            word.size() > 2 && std::isdigit(static_cast<unsigned char>(word[2])) != 0;
        const std::string name = word.substr(0, is_short_with_number ? 2 : word.find('='));
        const CLI::Option* option = name.starts_with('-') ? app_->get_option_no_throw(name) : nullptr;
        if (option == nullptr) return std::nullopt;
        return name == word && option->get_items_expected_min() > 0 ? 1 : 0;
    });
}

int dispatch(const std::vector<NamedCommand>& commands, std::span<char*> arguments) {
    CLI::App app("A flight recorder for test runs: why did this test run, not run, or never get reported?",
                 "testtape");
    app.set_version_flag("--version", std::string("testtape ") + schema::product_version);
    app.require_subcommand(0, 1);
    app.allow_windows_style_options(false);  // A path or a filter may start with a slash.
    bool wants_log = false;
    std::vector<std::string> words(arguments.begin() + 1, arguments.end());
    for (const auto& [name, summary, command] : commands) {
        Arguments own(*app.add_subcommand(name, summary));
        command->declare(own);
        own.flag("--verbose", wants_log, "Say on standard error what is read, started and decided");
        if (words.empty() || words.front() != name) continue;
        words = words_for(*command, own, {words.begin() + 1, words.end()});
        words.insert(words.begin(), name);
    }
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        const auto chosen = app.get_subcommands();
        if (chosen.empty() && arguments.size() > 1 && arguments[1][0] != '-') {
            throw Error(std::string(arguments[1]) +
                        " is no command. To read a file, try testtape explain FILE; or see testtape --help");
        }
        throw Error(std::string(error.what()) + ". See testtape " +
                    (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help");
    }
    if (wants_log) start_logging(tell);
    remove_abandoned_folders();
    for (const auto& [name, summary, command] : commands) {
        if (!app.got_subcommand(name)) continue;
        verbose("version {} runs the command {}", schema::product_version, name);
        const CLI::Option* json = app.get_subcommand(name)->get_option_no_throw("--json");
        origin::pick_shell((json != nullptr && json->count() > 0) ||
                           is_one_of(name, {"export", "regress", "report", "repro", "serve", "sql"}));
        return static_cast<int>(command->run());
    }
    std::cerr << app.help();
    return static_cast<int>(Exit::unusable);
}

}  // namespace testtape::cli
