#pragma once

#include <cstddef>
#include <cstdint>
#include <pugixml.hpp>
#include <string_view>

namespace testtape::vstest {

/// Settings are written out with an indent for each level, and a section's name is repeated in each fact.
inline constexpr std::size_t settings_depth_limit = 200;
inline constexpr std::size_t settings_name_limit = 1000;

/// Parses the text of a runsettings file, which starts at `first_line`. Throws Error, naming the
/// line, if it is not well-formed, has another root or is beyond a limit.
pugi::xml_document parse_runsettings(std::string_view text, std::uint32_t first_line);

}  // namespace testtape::vstest
