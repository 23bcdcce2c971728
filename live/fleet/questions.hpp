#pragma once

#include <cstddef>
#include <string_view>

#include "analyzers/history/history.hpp"
#include "live/fleet/server.hpp"

// What History answers, from a server that has the tables. Only the rows of an answer are sent back.

namespace testtape::fleet {

std::size_t count_runs(Server& server);

/// About the tests that have `name_part` in their names.
Answer ask(Server& server, History::Question question, std::string_view name_part, std::size_t limit);

}  // namespace testtape::fleet
