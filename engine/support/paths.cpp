#include "engine/support/paths.hpp"

#include "engine/support/text.hpp"

namespace testtape {

std::optional<std::filesystem::path> path_within(const std::filesystem::path& path,
                                                 const std::filesystem::path& folder) {
    const std::filesystem::path whole = path.lexically_normal();
    const auto same = [&](const std::filesystem::path& a, const std::filesystem::path& b) {
        return a == b || (folder.has_root_name() && upper_cased(a.string()) == upper_cased(b.string()));
    };
    auto part = whole.begin();
    for (const std::filesystem::path& above : folder.lexically_normal()) {
        if (above.empty() || above == ".") continue;
        if (part == whole.end() || !same(*part++, above)) return std::nullopt;
    }
    std::filesystem::path rest;
    for (; part != whole.end(); ++part) rest /= *part;
    if (rest.has_root_path() || (!rest.empty() && *rest.begin() == "..")) return std::nullopt;
    return rest.empty() ? "." : rest;
}

}  // namespace testtape
