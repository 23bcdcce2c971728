#pragma once

#include <memory>

#include "cli/command.hpp"

namespace testtape::cli {

std::unique_ptr<Command> make_explain();
std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_import();
std::unique_ptr<Command> make_discover();
std::unique_ptr<Command> make_graph();
std::unique_ptr<Command> make_sql();

}  // namespace testtape::cli
