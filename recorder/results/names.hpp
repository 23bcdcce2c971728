#pragma once

#include <string>
#include <string_view>

// What writers do to a name on its way into a file, undone.

namespace testtape::results {

/// VSTest's loggers write a character beyond U+FFFF as `\ud83d\ude00`.
void join_surrogates(std::string& name);

/// xUnit writes `\"`, `\\`, `\n` and the like. A text that is not escaped throughout stays as it is, as older
/// versions left names alone.
void unescape_xunit(std::string& text);

/// Whether a name ends as that of a .NET assembly does.
bool names_assembly(std::string_view name);

}  // namespace testtape::results
