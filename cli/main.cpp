#include <algorithm>
#include <exception>
#include <new>
#include <span>

#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/providers.hpp"
#include "live/dotnet/record/stand_ins.hpp"
#include "live/os/system.hpp"
#include "live/terminal.hpp"

namespace {

using namespace testtape;
using namespace testtape::cli;

std::vector<NamedCommand> commands(std::span<char*> arguments) {
    const auto words = arguments.subspan(std::min<std::size_t>(arguments.size(), 2));
    std::vector<NamedCommand> all;
    all.push_back({"explain", "Tell the story of each run, and its findings", make_explain()});
    all.push_back({"check", "Print the findings, and exit with 1 on an error; for CI", make_check()});
    all.push_back({"record", "Record a live run: record [OPTIONS] -- dotnet test ...", make_record()});
    all.push_back({"run", "Run tests in parallel, recorded", make_run({words.begin(), words.end()})});
    all.push_back(
        {"show", "Show the last run, or one test's message, stack, output and history", make_show()});
    all.push_back({"why", "Follow one test through each decision", make_why()});
    all.push_back({"bisect", "Find the earlier tests that make a test fail",
                   make_bisect({words.begin(), words.end()})});
    all.push_back({"doctor", "Say why no test of a project would start, and what mends it", make_doctor()});
    all.push_back({"filter", "Explain and lint a filter, or write one", make_filter()});
    all.push_back({"replay", "Derive a run again on the model, or predict another", make_replay()});
    all.push_back({"regress", "Hold a folder of cases against their expectations", make_regress()});
    all.push_back({"repro", "Write a C# project that reproduces a run", make_repro()});
    all.push_back({"graph", "Draw the execution flow", make_graph()});
    all.push_back({"diff", "Find where two runs first differ, and why", make_diff()});
    all.push_back({"report", "Write one page of HTML that needs no network", make_report()});
    all.push_back({"export", "Write the results as TRX, JUnit, CTRF, a trace, or for GitHub", make_export()});
    all.push_back({"import", "Store the inputs as one compact tape", make_import()});
    all.push_back({"redact", "Store the inputs as a tape that is safe to post", make_redact()});
    all.push_back({"discover", "List the tests of a project, without running them", make_discover()});
    all.push_back(
        {"history", "Show past errors, and the slowest, flaky and newly failing tests", make_history()});
    all.push_back({"scenarios", "List Reqnroll scenarios, their tests and last outcomes", make_scenarios()});
    all.push_back({"serve", "Answer an editor over JSON-RPC on standard input and output", make_serve()});
    all.push_back({"sql", "Query runs, steps, tests, findings and events", make_sql()});
    all.push_back({"completion", "Print the completion script for a shell", make_completion()});
    all.push_back({"manual", "Print the manual page, as in: testtape manual | man -l -", make_manual()});
    return all;
}

}  // namespace

int main(int argc, char** argv) {
    prepare_process();
    try {
        const std::span arguments(argv, static_cast<std::size_t>(argc));
        if (const auto code = dotnet::act_as_stand_in(arguments)) return *code;
        return dispatch(commands(arguments), arguments);
    } catch (const NoEvidence& error) {
        tell(error.what());
        advise(how_to_get_evidence());
    } catch (const std::bad_alloc&) {
        advise("testtape: out of memory\n");
    } catch (const std::exception& error) {
        tell(error.what());
    }
    return static_cast<int>(Exit::unusable);
}
