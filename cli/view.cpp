#include "cli/view.hpp"

#include "analyzers/reports/json.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {

void View::declare(Arguments& arguments) {
    arguments.flag("--json", json_, "Print everything as JSON");
    arguments.flag("--all", text_.all, "List every affected test, and shorten nothing");
    arguments.flag("--evidence", text_.evidence, "Show the file and line behind each statement");
    if (text_.story)
        arguments.flag("--steps", text_.steps, "Show the whole call chain, with filters, counts and times");
}

void View::show(const Report& report) const {
    TextOptions options = text_;
    options.colour = wants_colour();
    json_ ? write_json(report, print) : print(as_text(report, options));
}

}  // namespace testtape::cli
