#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/listing.hpp"
#include "cli/outputs.hpp"
#include "cli/providers.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "engine/tape/tape_reader.hpp"
#include "engine/tape/tape_writer.hpp"
#include "live/dotnet/drivers/opening.hpp"
#include "live/dotnet/drivers/provider.hpp"
#include "live/dotnet/run/test_options.hpp"
#include "live/dotnet/target.hpp"
#include "live/os/deadline.hpp"
#include "live/os/file_writing.hpp"
#include "live/python/run_provider.hpp"
#include "live/run/watch.hpp"
#include "live/terminal.hpp"
#include "recorder/intake.hpp"
#include "schemas/run.hpp"

namespace testtape::cli {
namespace {

/// The names of the tests on a tape that a filter matches, by the model of NUnit's adapter.
std::set<std::string> selected_in(std::string_view tape, const std::string& filter) {
    Analysis analysis(analyzers());
    std::uint32_t batches = 0;
    tape::read_tape(tape, analysis, batches);
    const Report predicted = model()->replay(
        {.inputs = analysis.store(), .filter = filter, .notice = [](std::string_view /*assumed*/) {}});
    std::set<std::string> names;
    for (const Diagnosis& diagnosis : predicted.runs) {
        if (diagnosis.run.provider != "nunit") continue;
        for (const TestCase& test : diagnosis.run.tests) {
            if (test.asked == true) names.emplace(test.name.view());
        }
    }
    return names;
}

void keep_matches(TestListing& listing, std::string_view tape, const std::string& filter) {
    check_filter(filter);
    std::optional<std::set<std::string>> names;
    listing.keep([&](const TestListing::Part& part) {
        if (part.provider != "nunit")
            return matches_of(filter, part.framework, part.assembly, part.tests.size(),
                              [&](std::size_t place) { return part.tests[place]; });
        if (!names) names = selected_in(tape, filter);
        std::vector<bool> matches;
        matches.reserve(part.tests.size());
        for (const Test& test : part.tests) matches.push_back(names->contains(test.full_name));
        return matches;
    });
}

class Discover final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("TARGET", targets_,
                           "Projects, solutions, test assemblies, or Python's folders and files");
        arguments.flag("--json", json_, "Print JSON, with categories, traits and more");
        arguments.option("-o,--output", output_, "Also write a tape, such as tests.tape");
        arguments.flag("--force", force_, "Replace the tape if it exists");
        arguments.option("--filter", filter_, "List only the tests that this filter matches");
        dotnet_.declare(arguments, dotnet::TestOptions::Use::listing);
        arguments.option("--timeout", timeout_,
                         "Seconds for the discovery of each assembly; 300 unless given");
        python_.declare_for_discovery(arguments);
        watch_.declare(arguments);
    }

    std::vector<std::string>* foreign_arguments() override { return &foreign_; }

    Exit run() override {
        complete_options();
        check_output();
        return watch_.repeat(targets_, {[this](bool /*after_failures*/) { return list(); }});
    }

private:
    Exit list() {
        std::optional<tape::TapeWriter> tape;
        if (!output_.empty() || filter_) tape.emplace();
        TestListing listing(tape ? &*tape : nullptr);
        std::vector<std::string> of_python;
        for (const std::string& target : targets_) {
            if (!make_dotnet_provider()->takes(target) && python_.takes(target)) {
                of_python.push_back(target);
            } else if (foreign_.empty()) {
                dotnet::discover(target, options_, listing);
            } else {
                throw Error(fmt::format("{}: the arguments after -- are for a Python framework", target));
            }
        }
        python_.take_foreign(foreign_);
        const bool whole = of_python.empty() || python_.discover(of_python, filter_, listing);

        if (tape) {
            if (!options_.settings_file.empty())
                Intake(formats(), listing).read(options_.settings_file.string());
            const std::string bytes = tape->close();
            if (!output_.empty()) write_privately(output_, bytes);
            if (filter_ && of_python.size() < targets_.size()) keep_matches(listing, bytes, *filter_);
        }
        json_ ? listing.print_json() : listing.print_names();
        tell(fmt::format("{} in {}{}", counted(listing.tests(), "test"),
                         of_python.empty() ? counted(listing.assemblies(), "assembly", "assemblies")
                                           : counted(listing.assemblies(), "project"),
                         output_.empty() ? "" : "; wrote " + output_));
        return whole ? Exit::done : Exit::found;
    }

    void check_output() const {
        require_apart(output_, options_.settings_file.string());
        for (const std::string& target : targets_) require_apart(output_, target);
        if (!force_) require_new(output_);
    }

    void complete_options() {
        options_ = dotnet_.build();
        if (tells_to_terminal()) options_.progress = tell;
        if (timeout_.empty()) return;
        constexpr std::int64_t day = 86'400;
        const std::int64_t seconds = parse_integer(timeout_).value_or(0);
        if (seconds < 1 || seconds > day) {
            throw Error(fmt::format("--timeout takes whole seconds from 1 to {}, not {}", day, timeout_));
        }
        options_.discovery_limit = std::chrono::seconds(seconds);
        python_.limit_discovery(options_.discovery_limit);
    }

    std::vector<std::string> targets_;
    dotnet::TestOptions dotnet_;
    dotnet::DiscoverOptions options_;
    PythonProvider python_;
    Watch watch_;
    std::vector<std::string> foreign_;
    std::string output_;
    std::optional<std::string> filter_;
    std::string timeout_;
    bool json_ = false;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_discover() { return std::make_unique<Discover>(); }

}  // namespace testtape::cli
