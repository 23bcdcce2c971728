#include "replay/nunit/model/request.hpp"

#include <fmt/format.h>

namespace testtape::nunit {
namespace {

/// As Microsoft.Testing.Platform writes a selection. In each name but the first, its older releases take what
/// follows a backslash to be escaped already.
std::string as_filter(const std::vector<std::string>& names, const Release& adapter) {
    std::string filter;
    for (const std::string_view name : names) {
        const bool fully = filter.empty() || adapter.has(Trait::escapes_fully);
        filter += filter.empty() ? "FullyQualifiedName=" : "|FullyQualifiedName=";
        for (std::size_t at = 0; at < name.size(); ++at) {
            const std::string_view one = name.substr(at, 1);
            filter += fully || at == 0 || name[at - 1] != '\\' ? vstest::escaped(one) : std::string(one);
        }
    }
    return filter;
}

}  // namespace

bool Request::selects_by_filter() const {
    if (!testing_platform || !selected || selected->empty()) return false;
    return !adapter->has(Trait::joins_filters) ||
           (filter.value_or("").empty() && settings.filter_string() == nullptr);
}

std::optional<std::string> Request::filter_string() const {
    if (by_tests()) return std::nullopt;
    const bool selects = selected && !selected->empty();
    if (testing_platform && !adapter->has(Trait::joins_filters)) {
        if (selects) return as_filter(*selected, *adapter);
        return filter && !filter->empty() ? filter : std::nullopt;
    }
    std::vector<std::string> parts;
    if (const Stated* standing = settings.filter_string()) parts.push_back(standing->text);
    if (filter && !filter->empty()) parts.push_back(*filter);
    if (selects) parts.push_back(as_filter(*selected, *adapter));
    if (parts.empty()) return std::nullopt;
    if (parts.size() == 1 && !testing_platform) return parts.front();
    return fmt::format("({})", fmt::join(parts, testing_platform ? ") & (" : ")&("));
}

ExplicitMode Request::explicit_mode() const {
    const ExplicitMode mode = settings.explicit_mode();
    if (mode != ExplicitMode::none || adapter->has(Trait::honours_none)) return mode;
    return adapter->has(Trait::accepts_none) ? ExplicitMode::relaxed : ExplicitMode::strict;
}

}  // namespace testtape::nunit
