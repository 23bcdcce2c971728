#include "engine/support/command_line.hpp"

#include <algorithm>
#include <utility>

#include "engine/support/text.hpp"

namespace testtape {
namespace {

std::string without_value(const std::string& word, bool is_first, const std::filesystem::path& folder) {
    if (std::error_code ignored; std::filesystem::exists(folder / word, ignored)) return shell_quoted(word);
    const auto in_name = [](char c) { return c == '-' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    std::string name(word.begin(), std::ranges::find_if_not(word, in_name));
    if (!is_first && !name.starts_with('-')) return "...";
    if (name.size() == word.size()) return name;
    return contains(":=", word.substr(name.size(), 1)) ? name + word[name.size()] + "..." : "...";
}

}  // namespace

std::string without_values(const CommandLine& command) {
    std::string text = shell_quoted(command.program.string());
    for (const std::string& word : command.arguments)
        text += ' ' + without_value(word, &word == command.arguments.data(), command.folder);
    if (!command.folder.empty()) text += ", in " + command.folder.string();
    const char* joint = ", with the variables ";
    for (const auto& [name, value] : command.variables) text += std::exchange(joint, " ") + name;
    return text;
}

}  // namespace testtape
