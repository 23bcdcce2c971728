#pragma once

#include <string>

#include "analyzers/history/history.hpp"

namespace testtape {

/// One SELECT in plain SQL over the tables `runs`, `results` and `findings` of docs/history.md.
std::string sql_of(History::Question question, std::size_t limit);

}  // namespace testtape
