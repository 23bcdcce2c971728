#pragma once

#include <string>
#include <string_view>

// All that we write to standard output and standard error goes through here, where it loses the secrets that
// are known and the orders that a build server would obey. A stream whose reader has gone takes no more, and
// the command goes on to its files and its exit code.

namespace testtape {

/// To standard output. Throws Error if it cannot be written.
void print(std::string_view result);

/// From now on the lines that are printed are our own annotations for GitHub, which start with `::`.
void allow_annotations();

/// What a logger of the user's has written for the build server, with its orders. With `aside`, to standard
/// error.
void relay(std::string_view text, bool aside);
/// From now on neither stream counts as a terminal. No other thread may be running.
void print_as_in_a_pipe();
/// Whether something was printed that nobody was there to read.
bool output_is_closed();

/// One line to standard error, as `testtape: ...`. The text may come from any file.
void tell(std::string_view message);

/// Lines of our own to standard error, as they are.
void advise(std::string_view lines);

/// What the command is busy with; empty for nothing. On a terminal it is a line that the next one, and any
/// other output, writes over.
void show_status(std::string_view line);
std::string last_status();

/// Whether standard output is a terminal, and whether standard error is.
bool prints_to_terminal();
bool tells_to_terminal();

/// Whether standard output is a terminal whose user wants colour.
bool wants_colour();

}  // namespace testtape
