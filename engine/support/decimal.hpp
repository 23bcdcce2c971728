#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace testtape {

/// Nothing unless the whole text is a decimal number. It stands for from_chars, which not every standard
/// library has for a double.
inline std::optional<double> parse_decimal(const std::string& text) {
    if (text.empty() || text.front() == '+' || text.find_first_of("xX \t\n\v\f\r") != std::string::npos)
        return std::nullopt;
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    return end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace testtape
