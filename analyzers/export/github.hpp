#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "analyzers/export/rows.hpp"
#include "analyzers/failure/checkout.hpp"

namespace testtape::exports {

/// GitHub drops the whole of a step's summary that is larger.
inline constexpr std::size_t largest_summary = std::size_t{1} << 20U;

/// Where a failure is marked: at the step that stopped, or else in the test itself, and not in a helper that
/// many share. It has no file unless the checkout has it.
failure::Frame mark_of(const Row& row, const Attempt& attempt, const failure::Checkout& checkout);

/// Workflow commands, one a line, and no more than GitHub shows for one step.
std::string as_annotations(const Results& results, const failure::Checkout& checkout);

/// Markdown of at most `room` bytes; empty if there is none even for its heading.
std::string as_job_summary(const Results& results, const failure::Checkout& checkout, std::size_t room);

/// The failures that were never reported come first, since nothing else shows them.
void for_each_failure(const Results& results, const std::function<void(const Suite&, const Row&)>& take);

/// The step, the message and the stack, as printable lines of about so many characters.
std::string story_of(const Row& row, const Attempt& attempt, std::size_t characters);

}  // namespace testtape::exports
