#include "analyzers/test_story.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

bool ends_in_part(std::string_view name, std::string_view part) {
    return name == part ||
           (name.ends_with(part) && contains(".+:/", name.substr(name.size() - part.size() - 1, 1)));
}

}  // namespace

std::string_view without_case(std::string_view name) {
    if (name.ends_with(']') && contains(name, "::")) return name.substr(0, name.find('[', name.find("::")));
    const auto last_part = name.rfind(").");
    return name.ends_with(')')
               ? name.substr(0, name.find('(', last_part == std::string_view::npos ? 0 : last_part))
               : name;
}

std::size_t edits_to_part(std::string_view query, std::string_view name) {
    std::vector<std::size_t> edits(query.size() + 1);
    std::iota(edits.begin(), edits.end(), 0);
    std::size_t fewest = query.size();
    for (const char c : name) {
        std::size_t diagonal = 0;
        for (std::size_t i = 1; i < edits.size(); ++i) {
            const std::size_t changed = diagonal + (query[i - 1] == c ? 0 : 1);
            diagonal = std::exchange(edits[i], std::min({changed, edits[i] + 1, edits[i - 1] + 1}));
        }
        fewest = std::min(fewest, edits.back());
    }
    return fewest;
}

bool has_parts(std::string_view name, std::string_view parts) {
    for (std::size_t at = name.find(parts); at != npos && !parts.empty(); at = name.find(parts, at + 1)) {
        if ((at == 0 || contains(".+:/", name.substr(at - 1, 1))) &&
            contains(".+:/([ ", name.substr(at + parts.size(), 1)))
            return true;
    }
    return false;
}

std::vector<std::string_view> names_meant(std::string_view query,
                                          const std::vector<std::string_view>& names) {
    const std::string upper = upper_cased(query);
    const std::array<std::function<bool(std::string_view)>, 4> rules = {
        [&](std::string_view name) { return name == query; },
        [&](std::string_view name) {
            return ends_in_part(name, query) || ends_in_part(without_case(name), query);
        },
        [&](std::string_view name) { return contains(name, query); },
        [&](std::string_view name) { return contains(upper_cased(name), upper); },
    };
    std::vector<std::string_view> meant;
    std::set<std::string_view> seen;
    for (const auto* rule = rules.begin(); rule != rules.end() && meant.empty(); ++rule) {
        std::ranges::copy_if(names, std::back_inserter(meant), [&](std::string_view name) {
            return (*rule)(name) && seen.insert(name).second;
        });
    }
    return meant;
}

std::vector<std::string_view> names_near(std::string_view query, const std::vector<std::string_view>& names) {
    constexpr std::size_t longest_query = 200;
    const std::string upper = upper_cased(query.substr(0, longest_query));
    std::set<std::pair<std::size_t, std::string_view>> nearest;
    for (const std::string_view name : names) {
        const std::size_t edits = edits_to_part(upper, upper_cased(name));
        if (edits <= std::max<std::size_t>(1, upper.size() / 3)) nearest.emplace(edits, name);
        if (nearest.size() > 3) nearest.erase(std::prev(nearest.end()));
    }
    std::vector<std::string_view> near;
    for (const auto& [edits, name] : nearest) {
        if (edits <= nearest.begin()->first + 1) near.push_back(name);
    }
    return near;
}

std::vector<std::string_view> tests_meant(std::string_view query, const std::vector<std::string_view>& names,
                                          std::size_t most) {
    auto meant = names_meant(query, names);
    if (meant.empty()) {
        const auto near = names_near(query, names);
        throw Error(
            fmt::format("no test has {} in its name{}", query,
                        near.empty() ? "" : fmt::format(". Did you mean {}?", fmt::join(near, " or "))));
    }
    if (meant.size() <= most) return meant;
    const std::size_t count = meant.size();
    meant.resize(std::min<std::size_t>(count, 4));
    throw Error(fmt::format("{} is in {} names, such as {}. Give more of the name", query, grouped(count),
                            fmt::join(meant, " and ")));
}

}  // namespace testtape
