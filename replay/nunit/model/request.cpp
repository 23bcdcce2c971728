#include "replay/nunit/model/request.hpp"

#include <fmt/format.h>

namespace testtape::nunit {

std::optional<std::string> Request::filter_string() const {
    if (by_tests()) return std::nullopt;
    std::vector<std::string> parts;
    if (const Stated* standing = settings.filter_string()) parts.push_back(standing->text);
    if (filter && !filter->empty()) parts.push_back(*filter);
    if (selected && !selected->empty()) {
        std::string& names = parts.emplace_back();
        for (const std::string& name : *selected)
            names += fmt::format("{}FullyQualifiedName={}", names.empty() ? "" : "|", vstest::escaped(name));
    }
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
