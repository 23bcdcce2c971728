#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/contracts/values.hpp"

// The values of options that several commands have. Each throws Error.

namespace testtape::cli {

std::size_t whole_number(std::string_view flag, const std::string& text, std::int64_t least,
                         std::int64_t most);

Ticks timeout_in(const std::string& text);

}  // namespace testtape::cli
