#pragma once

#include "recorder/format.hpp"

namespace testtape::vstest {

/// Reads a .runsettings file: a Fact for each element that holds a value, and the whole text as an Opaque.
Format runsettings_format();

/// Gives the same events, all at one place, for settings that a log quotes. False if they are not XML.
bool state_runsettings(std::string_view text, const Place& place, EventSink& sink);

/// Reads the settings, if there are any, in text that was pasted beside something else and starts at `line`.
void read_pasted_runsettings(std::string_view text, std::uint32_t line, SourceId source, EventSink& sink);

}  // namespace testtape::vstest
