#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "live/flags.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name
class App;
}

namespace testtape::cli {

struct Outline;

/// The arguments of one command. It hides the parser, whose header is slow to compile.
class Arguments final : public Flags {
public:
    explicit Arguments(CLI::App& app) : app_(&app) {}

    void sift(Sifter sifter) override { sifter_ = std::move(sifter); }
    void flag(const std::string& names, bool& target, const std::string& help) override;
    void option(const std::string& names, std::string& target, const std::string& help) override;
    void option(const std::string& names, std::optional<std::string>& target,
                const std::string& help) override;
    void repeated(const std::string& names, std::vector<std::string>& target,
                  const std::string& help) override;

    /// Any number of values: after an option, or by their place.
    void several(const std::string& names, std::vector<std::string>& target, const std::string& help);

    void required(const std::string& names, std::string& target, const std::string& help);
    void required(const std::string& names, std::vector<std::string>& target, const std::string& help);

    /// An option that takes some of `choices`, repeated or with commas between them.
    void some_of(const std::string& names, std::vector<std::string>& target,
                 const std::vector<std::string>& choices, const std::string& help);
    void suggest(const std::string& name, const std::vector<std::string>& choices) override;

    /// All commands, once they are declared.
    [[nodiscard]] Outline program() const;
    /// The command's words that are for the parser.
    [[nodiscard]] std::vector<std::string> sifted(std::vector<std::string> words) const;

private:
    CLI::App* app_;
    Sifter sifter_;
};

class Command {
public:
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    Command(Command&&) = delete;
    Command& operator=(Command&&) = delete;
    virtual ~Command() = default;

    virtual void declare(Arguments& arguments) = 0;

    /// Where the arguments after `--` go, if they are another program's. The parser never sees those.
    virtual std::vector<std::string>* foreign_arguments() { return nullptr; }

    /// Whether a word such as `-k not slow`, which no option of ours can be, is a value.
    [[nodiscard]] virtual bool takes_options_as_text() const { return false; }

    /// Throws Error for unusable input.
    virtual Exit run() = 0;
};

struct NamedCommand {
    std::string name;
    std::string summary;
    std::unique_ptr<Command> command;
};

/// Runs the command that the program's arguments name, and gives the exit code.
int dispatch(const std::vector<NamedCommand>& commands, std::span<char*> arguments);

}  // namespace testtape::cli
