#pragma once

#include <string_view>

/// The words that the VSTest platform's files put into neutral events. They are stored in tapes.
namespace testtape::vstest {

inline constexpr std::string_view provider_id = "vstest";
inline constexpr std::string_view runsettings_kind = "runsettings";

/// Fact::group of a setting. Its name is its path below the root, as in `RunConfiguration.DesignMode`.
inline constexpr std::string_view setting_group = "setting";

/// Payload::type of the whole text of a runsettings file, at version 1.
inline constexpr std::string_view runsettings_payload = "vstest/runsettings";

}  // namespace testtape::vstest
