#pragma once

#include <string_view>

// Each target gives any bytes to a group of our parsers. It returns if they are read, or refused with an
// Error. Another exception, or a sanitizer's report, is a fault. The current folder must be the project's
// root.

namespace testtape::fuzz {

struct Target {
    std::string_view name;
    void (*take)(std::string_view input);
};

/// Null if there is none of that name.
const Target* target_named(std::string_view name);

// These take files, with a form feed between them. The first line of each is its name.
void take_dumps(std::string_view input);
void take_console_text(std::string_view input);
void take_logs(std::string_view input);
void take_results(std::string_view input);
void take_features(std::string_view input);

/// A tape, or else a provider's name on a line and then a block as it is before compression.
void take_tape(std::string_view input);

// For these, the first byte picks the parser. Two more pick the versions that read a filter.
void take_filter(std::string_view input);
void take_selector(std::string_view input);
void take_map(std::string_view input);
void take_messages(std::string_view input);
void take_project_file(std::string_view input);

}  // namespace testtape::fuzz
