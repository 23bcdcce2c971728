#include "live/origin/shell.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"
#include "live/os/child.hpp"
#include "live/os/conventions.hpp"
#include "live/os/processes.hpp"
#include "live/os/system.hpp"
#include "schemas/shell.hpp"

namespace testtape::origin {
namespace {

std::optional<Shell> named_shell() {
    const std::string name = environment("TESTTAPE_SHELL");
    if (const auto its = shell_named(name); its || name.empty()) return its;
    throw Error(fmt::format("TESTTAPE_SHELL is '{}'. Set it to bash, pwsh, powershell or cmd", name));
}

std::optional<Shell> calling_shell() {
    constexpr int most_launchers = 6;
    const auto is_for_one_command = [](const std::string& word) { return equal_ignoring_case(word, "/c"); };
    std::optional<Shell> found;
    auto process = ProcessFacts::of(own_process_id());
    for (int i = 0; i < most_launchers && process; ++i) {
        process = ProcessFacts::of(process->parent);
        if (!process) break;
        // PowerShell may be installed as a .NET tool, as testtape may.
        const auto its =
            process->runs("pwsh") ? Shell::powershell : shell_named(os::program_name(process->program));
        // Such as `timeout 60 testtape`, or the launcher of a .NET tool.
        if (!its && std::ranges::count(process->words, "testtape", os::program_name) > 0) continue;
        // Any shell starts cmd for a batch file.
        if (its != Shell::cmd || std::ranges::none_of(process->words, is_for_one_command))
            return its ? its : found;
        found = its;
    }
    return found;
}

}  // namespace

void pick_shell(bool travels) {
    suggest_shell(shell_named(os::here.usual_shell).value_or(Shell::posix));
    std::optional<Shell> known = named_shell();
    if (!known && !travels) known = calling_shell();
    if (known) choose_shell(*known);
}

std::optional<Field> fact_of_shell() {
    std::optional<Shell> known = named_shell();
    if (!known) known = calling_shell();
    const std::string_view name = known ? name_of(*known) : os::here.usual_shell;
    if (os::here.usual_shell.empty() && known.value_or(Shell::posix) == Shell::posix) return std::nullopt;
    return Field{std::string(shell), std::string(name)};
}

}  // namespace testtape::origin
