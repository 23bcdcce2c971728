#pragma once

#include "analyzers/reports/text.hpp"
#include "cli/command.hpp"

namespace testtape::cli {

/// How a report is shown, for the commands that print one.
class View {
public:
    explicit View(TextOptions text) : text_(text) {}

    void declare(Arguments& arguments);
    void show(const Report& report) const;

private:
    TextOptions text_;
    bool json_ = false;
};

}  // namespace testtape::cli
