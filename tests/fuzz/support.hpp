#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "engine/contracts/catalog.hpp"
#include "engine/contracts/error.hpp"
#include "recorder/format.hpp"

namespace testtape::fuzz {

/// An Error is a proper answer to bad input.
template <class Action>
void allowing_refusal(const Action& action) {
    try {
        action();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
}

/// Takes a byte off the input, as a number below `choices`.
inline std::size_t take_choice(std::string_view& input, std::size_t choices) {
    if (input.empty()) return 0;
    const auto byte = static_cast<unsigned char>(input.front());
    input.remove_prefix(1);
    return byte % choices;
}

/// Takes the input up to and with the first `end`, and gives it without.
inline std::string_view take_until(std::string_view& input, char end) {
    const std::string_view taken = input.substr(0, input.find(end));
    input.remove_prefix(std::min(taken.size() + 1, input.size()));
    return taken;
}

/// Puts a recording through what one of the commands does with it. `choice` picks the command.
void use_recording(const std::function<void(Catalog&)>& read_into, std::size_t choice);

/// Reads files as targets.hpp describes them, and uses their recording.
void use_files(std::string_view input, const std::vector<Format>& formats);

}  // namespace testtape::fuzz
