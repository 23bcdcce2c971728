#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "analyzers/export/rows.hpp"

namespace testtape::exports {

/// GitHub drops the whole of a step's summary that is larger.
inline constexpr std::size_t largest_summary = std::size_t{1} << 20U;

/// Picks from the locations of a failure, and gives its file as the repository names it. The result lives
/// until the next call, and has no file if none of them is in the repository.
using Locate = std::function<Location(std::span<const Location>)>;

/// Workflow commands, one a line, and no more than GitHub shows for one step.
std::string as_annotations(const Results& results, const Locate& locate);

/// Markdown of at most `room` bytes; empty if there is none even for its heading.
std::string as_job_summary(const Results& results, const Locate& locate, std::size_t room);

/// The failures that were never reported come first, since nothing else shows them.
void for_each_failure(const Results& results, const std::function<void(const Suite&, const Row&)>& take);

/// The step, the message and the stack, as printable lines of about so many characters.
std::string story_of(const Row& row, const Attempt& attempt, std::size_t characters);

}  // namespace testtape::exports
