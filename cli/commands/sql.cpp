#include "analyzers/sql/rows.hpp"
#include "analyzers/sql/tables.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/providers.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class Sql final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required(
            "QUERY", query_,
            "One SELECT over runs, steps, tests, findings, finding_tests, undetermined or events");
        inputs_.declare(arguments);
        arguments.flag("--json", json_, "Print the rows as JSON");
    }

    Exit run() override {
        Tables tables(analyzers(), query_);
        Statement rows = tables.answer(inputs_.report(tables));
        print(json_ ? rows_as_json(rows) : rows_as_text(rows));
        return Exit::done;
    }

private:
    std::string query_;
    Inputs inputs_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_sql() { return std::make_unique<Sql>(); }

}  // namespace testtape::cli
