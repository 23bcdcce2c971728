#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace testtape::redaction {

enum class Removal : std::uint8_t {
    output,
    message,
    stack_trace,
    attachment,
    property,
    setting,
    command_line,
    fact,
    log,
    opaque,
    foreign,  ///< An event of a provider that is not declared.
};

/// What a redaction did.
struct Ledger {
    bool all_names = false;
    std::array<std::size_t, static_cast<std::size_t>(Removal::foreign) + 1> removed{};
    std::size_t folders = 0;
    std::size_t files = 0;
    std::size_t ids = 0;
    std::size_t pieces = 0;            ///< Of names.
    std::set<std::string> settings;    ///< That stay.
    std::set<std::string> properties;  ///< That stay, by their new names.
    /// Why a finding might not survive, by the original name of the source that shows it.
    std::map<std::string, std::set<std::string_view>> hazards;
};

}  // namespace testtape::redaction
