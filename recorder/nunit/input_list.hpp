#pragma once

#include <cstdint>
#include <string_view>

#include "recorder/nunit/dump_events.hpp"

namespace testtape::nunit {

/// Reads the content of `VS_Input_TestCases`, which starts on `line`, into TestRequested events:
///
///     (DisplayName : FQN : Id)
///     Rounds(2) : Tax.Rates.Rounds(2) : 06e61ba5-6414-af19-8b1b-19bebd1f2b75
///
/// Nothing in it is escaped, and a name may hold line feeds and ` : `.
void read_input_list(std::string_view content, std::uint32_t line, DumpEvents& out);

}  // namespace testtape::nunit
