#include <cli/help/manual.1.h>
#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/help/outline.hpp"
#include "engine/support/text.hpp"
#include "live/terminal.hpp"
#include "schemas/embedded.h"

namespace testtape::cli {
namespace {

/// As text, even at the start of a line.
std::string roff(std::string_view text) {
    return "\\&" + replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string value_of(const Outline::Parameter& parameter) {
    if (!parameter.choices.empty()) return roff(fmt::format("{}", fmt::join(parameter.choices, "|")));
    return fmt::format("\\fI{}\\fR", parameter.positional() ? roff(parameter.names.front()) : "VALUE");
}

std::string synopsis_of(const Outline& command, const std::string& call) {
    std::string line = fmt::format(R"(\fB{}\fR [\fIOPTIONS\fR])", roff(call));
    for (const Outline::Parameter& parameter : command.parameters) {
        if (parameter.positional()) {
            const std::string value = value_of(parameter) + (parameter.repeats ? "..." : "");
            line += parameter.required ? " " + value : " [" + value + "]";
        } else if (parameter.required) {
            line += fmt::format(R"( \fB{}\fR {})", roff(parameter.names.front()), value_of(parameter));
        }
    }
    return line;
}

std::string entry_of(const Outline::Parameter& parameter) {
    std::string tag;
    if (!parameter.positional())
        tag = fmt::format(R"(\fB{}\fR )", roff(fmt::format("{}", fmt::join(parameter.names, ", "))));
    if (parameter.takes_value) tag += value_of(parameter);
    return fmt::format(".TP\n{}\n{}\n", trim(tag), roff(parameter.help));
}

std::string sections_of(const Outline& parent, const std::string& path) {
    std::string text;
    for (const Outline& command : parent.commands) {
        const std::string call = path + " " + command.name;
        text += fmt::format(".SS {}\n{}\n.PP\n{}.\n", roff(call), synopsis_of(command, call),
                            roff(command.summary));
        for (const Outline::Parameter& parameter : command.parameters) {
            if (parameter.names.back() != "--help") text += entry_of(parameter);
        }
        text += sections_of(command, call);
    }
    return text;
}

class Manual final : public Command {
public:
    void declare(Arguments& arguments) override { arguments_ = arguments; }

    Exit run() override {
        const Outline program = arguments_->program();
        std::string options;
        for (const Outline::Parameter& parameter : program.parameters) options += entry_of(parameter);
        print(fmt::format(embedded::manual_1, fmt::arg("version", schema::product_version),
                          fmt::arg("options", options),
                          fmt::arg("commands", sections_of(program, program.name))));
        return Exit::done;
    }

private:
    std::optional<Arguments> arguments_;
};

}  // namespace

std::unique_ptr<Command> make_manual() { return std::make_unique<Manual>(); }

}  // namespace testtape::cli
