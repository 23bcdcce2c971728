#pragma once

#include <string>
#include <string_view>

#include "analyzers/redaction/masks.hpp"
#include "engine/contracts/event.hpp"

// Free text never stays. It gives way to the fixed phrases that an analysis looks for in it.

namespace testtape::platform {

/// A test's message, or the reason why it is skipped. Only an empty one becomes empty.
std::string reduced_message(std::string_view text);

/// The words of a crash or an exception: the types of .NET's own exceptions, and the tests on its stack.
std::string reduced_trouble(std::string_view text, redaction::Masks& masks);

/// What an adapter announces, written anew; empty for any other message.
std::string reduced_announcement(std::string_view text, redaction::Masks& masks);

Diagnostic reduced_diagnostic(const Diagnostic& diagnostic);

}  // namespace testtape::platform
