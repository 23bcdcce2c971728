#pragma once

#include <string_view>

namespace testtape::cli {

/// A variable of our environment; empty if it is not set.
std::string_view environment(const char* name);

/// To standard output. Throws Error if it cannot be written.
void print(std::string_view result);

/// One line to standard error, as `testtape: ...`. The text may come from any file.
void tell(std::string_view message);

/// Lines of our own to standard error, as they are.
void advise(std::string_view lines);

/// Whether standard output is a terminal, and whether standard error is.
bool prints_to_terminal();
bool tells_to_terminal();

/// Whether standard output is a terminal whose user wants colour.
bool wants_colour();

}  // namespace testtape::cli
