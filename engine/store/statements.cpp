#include "engine/store/statements.hpp"

#include <fmt/format.h>

namespace testtape {

void Statements::add(std::string_view key, std::string_view text, std::uint32_t line) {
    if (!by_key_.contains(key)) by_key_.emplace(key, Stated{std::string(text), line});
}

void Statements::add(std::string_view group, std::string_view name, std::string_view text,
                     std::uint32_t line) {
    add(fmt::format("{}/{}", group, name), text, line);
}

void Statements::set(std::string_view key, std::string_view text) {
    by_key_.erase(std::string(key));
    if (!text.empty()) add(key, text, 0);
}

const Stated* Statements::find(std::string_view key) const {
    const auto found = by_key_.find(key);
    return found != by_key_.end() ? &found->second : nullptr;
}

const Stated* Statements::find(std::string_view group, std::string_view name) const {
    return find(fmt::format("{}/{}", group, name));
}

Statements Statements::of_group(std::string_view group) const {
    const std::string prefix = fmt::format("{}/", group);
    Statements found;
    for (auto at = by_key_.lower_bound(prefix); at != by_key_.end() && at->first.starts_with(prefix); ++at)
        found.by_key_.emplace(at->first.substr(prefix.size()), at->second);
    return found;
}

}  // namespace testtape
