#include "live/dotnet/run/application_options.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <utility>

#include "engine/support/slices.hpp"
#include "recorder/input/lines.hpp"

namespace testtape::dotnet {
namespace {

std::string take_argument(std::string_view& text) {
    std::string word;
    for (bool quoted = false; !text.empty() && (quoted || !contains(blanks, text.substr(0, 1)));) {
        const std::size_t slashes = take_all(text, "\\").size();
        if (skip(text, "\"")) {
            word.append(slashes / 2, '\\');
            const bool literal = slashes % 2 == 1 || (quoted && skip(text, "\""));
            word.append(literal ? 1 : 0, '"');
            quoted ^= !literal;
        } else if (slashes > 0) {
            word.append(slashes, '\\');
        } else {
            word += text.front();
            text.remove_prefix(1);
        }
    }
    return word;
}

}  // namespace

std::vector<std::string> split_arguments(std::string_view text) {
    std::vector<std::string> words;
    for (take_all(text, blanks); !text.empty(); take_all(text, blanks)) words.push_back(take_argument(text));
    return words;
}

std::vector<std::string> with_response_files(std::span<const std::string> words) {
    std::vector<std::string> all;
    for (const std::string& word : words) {
        if (std::error_code ignored;
            !word.starts_with('@') || !std::filesystem::is_regular_file(word.substr(1), ignored)) {
            all.push_back(word);
            continue;
        }
        for (const std::string& line : read_lines(word.substr(1))) {
            if (!line.starts_with('#')) std::ranges::move(split_arguments(line), std::back_inserter(all));
        }
    }
    return all;
}

ApplicationOptions::ApplicationOptions(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        if (std::string_view name = word; skip(name, "--")) {
            options_.push_back({std::string(name.substr(0, name.find_first_of("=:")))});
        } else if (options_.empty() || word.starts_with('@')) {
            options_.emplace_back();
        }
        options_.back().words.push_back(word);
    }
}

std::optional<std::string> ApplicationOptions::value_of(std::string_view name) const {
    const auto option = std::ranges::find(options_, name, &Option::name);
    if (option == options_.end()) return std::nullopt;
    const std::string& first = option->words.front();
    if (const std::size_t mark = first.find_first_of("=:"); mark != npos) return first.substr(mark + 1);
    return option->words.size() > 1 ? option->words[1] : "";
}

std::optional<std::string> ApplicationOptions::take(std::string_view name) {
    std::optional<std::string> value = value_of(name);
    std::erase_if(options_, [&](const Option& option) { return option.name == name; });
    return value;
}

void ApplicationOptions::drop(std::initializer_list<std::string_view> families) {
    std::erase_if(options_, [&](const Option& option) {
        return std::ranges::any_of(families, [&](std::string_view family) {
            std::string_view rest = option.name;
            return skip(rest, family) && (rest.empty() || rest.starts_with('-'));
        });
    });
}

void ApplicationOptions::set(std::string_view name, std::string value) {
    take(name);
    options_.push_back({std::string(name), {"--" + std::string(name), std::move(value)}});
}

void ApplicationOptions::lay_over(const ApplicationOptions& given) {
    for (const Option& option : given.options_) take(option.name);
    options_.insert(options_.end(), given.options_.begin(), given.options_.end());
}

std::vector<std::string> ApplicationOptions::words() const {
    std::vector<std::string> all;
    for (const Option& option : options_) all.insert(all.end(), option.words.begin(), option.words.end());
    return all;
}

}  // namespace testtape::dotnet
