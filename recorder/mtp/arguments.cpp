#include "recorder/mtp/arguments.hpp"

#include <algorithm>
#include <cctype>

#include "engine/support/text.hpp"

namespace testtape::mtp {
namespace {

/// The name of the option that the text starts with; empty if it starts with none.
std::string_view name_at(std::string_view text) {
    if (text == "-?" || text.starts_with("-? ")) return text.substr(1, 1);
    if (text.starts_with('@')) return text.substr(0, 1);
    if (!text.starts_with("--")) return {};
    const std::string_view name = text.substr(2, text.find_first_of(" =:") - 2);
    const auto may_occur = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-'; };
    return name.size() > 2 && std::ranges::all_of(name, may_occur) ? name : std::string_view();
}

std::string_view value_of(std::string_view text) {
    if (text.starts_with('=') || text.starts_with(':')) text.remove_prefix(1);
    text = trim(text);
    // The platform takes off quotes that the shell has left.
    const bool quoted = text.size() > 1 && contains("\"'", text.substr(0, 1)) && text.back() == text.front();
    return quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

std::vector<Option> options_in(std::string_view arguments) {
    std::vector<Option> options;
    std::size_t value_start = 0;
    const auto close = [&](std::size_t end) {
        if (!options.empty())
            options.back().value = value_of(arguments.substr(value_start, end - value_start));
    };
    // What looks like an option between brackets is an argument in a test's name.
    const std::size_t last_bracket = arguments.rfind(')');
    int depth = 0;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        if (arguments[at] == '(' && last_bracket != std::string_view::npos) ++depth;
        if (arguments[at] == ')') depth = std::max(depth - 1, 0);
        if ((depth > 0 && at < last_bracket) || (at > 0 && arguments[at - 1] != ' ')) continue;
        const std::string_view name = name_at(arguments.substr(at));
        if (name.empty()) continue;
        close(at);
        options.push_back({name, {}});
        value_start = static_cast<std::size_t>(name.data() - arguments.data()) + name.size();
    }
    close(arguments.size());
    return options;
}

}  // namespace testtape::mtp
