#pragma once

#include <memory>

#include "cli/command.hpp"

namespace testtape::cli {

std::unique_ptr<Command> make_completion();
std::unique_ptr<Command> make_manual();
std::unique_ptr<Command> make_explain();
std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_import();
std::unique_ptr<Command> make_discover();
std::unique_ptr<Command> make_doctor();
std::unique_ptr<Command> make_graph();
std::unique_ptr<Command> make_scenarios();
std::unique_ptr<Command> make_serve();
std::unique_ptr<Command> make_sql();
std::unique_ptr<Command> make_replay();
std::unique_ptr<Command> make_why();
std::unique_ptr<Command> make_filter();
std::unique_ptr<Command> make_regress();
std::unique_ptr<Command> make_record();
std::unique_ptr<Command> make_repro();
std::unique_ptr<Command> make_run(std::vector<std::string> words);
std::unique_ptr<Command> make_show();
std::unique_ptr<Command> make_bisect(std::vector<std::string> words);
std::unique_ptr<Command> make_redact();
std::unique_ptr<Command> make_history();
std::unique_ptr<Command> make_diff();
std::unique_ptr<Command> make_report();
std::unique_ptr<Command> make_export();

}  // namespace testtape::cli
