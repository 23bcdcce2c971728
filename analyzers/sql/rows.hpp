#pragma once

#include <string>

#include "engine/support/database.hpp"

namespace testtape {

/// Aligned columns under their names, for a terminal.
std::string rows_as_text(Statement& rows);

/// An array with an object for each row.
std::string rows_as_json(Statement& rows);

}  // namespace testtape
