#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "analyzers/reports/json_values.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/providers.hpp"
#include "cli/run/dotnet/provider.hpp"
#include "cli/run/python/provider.hpp"
#include "cli/run/watch.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "engine/tape/tape_writer.hpp"
#include "recorder/dotnet/target.hpp"
#include "recorder/input/followed_file.hpp"
#include "recorder/intake.hpp"
#include "schemas/run.hpp"
#include "schemas/vstest.hpp"

namespace testtape::cli {
namespace {

struct Listed {
    RunId run = 0;
    Test test;  ///< With the properties and the state that its suites hand down.
};

/// Of a test that testtape has listed itself.
std::optional<std::string> own_field(const Test& test, std::string_view name) {
    const auto found = std::ranges::find(test.payload.fields, name, &Field::name);
    if (test.payload.type != run::test_payload || found == test.payload.fields.end()) return std::nullopt;
    return found->value;
}

/// Keeps the test cases, and passes everything on to a tape if there is one.
class Listing final : public Catalog {
public:
    explicit Listing(EventSink* tape) : tape_(tape) {}

    SourceId add_source(const Source& source) override {
        if (tape_ != nullptr) tape_->add_source(source);
        return Catalog::add_source(source);
    }

    SessionId add_session(const Session& session) override {
        if (tape_ != nullptr) tape_->add_session(session);
        return Catalog::add_session(session);
    }

    RunId add_run(const Run& run) override {
        if (tape_ != nullptr) tape_->add_run(run);
        return Catalog::add_run(run);
    }

    void append(const Event& event) override {
        if (tape_ != nullptr) tape_->append(event);
        const RunId run = event.place.run;
        if (const auto* subject = std::get_if<Subject>(&event.body)) assemblies_.emplace(run, subject->name);
        if (const auto* fact = std::get_if<Fact>(&event.body);
            fact != nullptr && fact->group == run::group && fact->name == run::fact::framework)
            frameworks_.emplace(run, fact->value);
        if (const auto* found = std::get_if<TestFound>(&event.body)) take(run, found->test);
    }

    [[nodiscard]] const std::vector<Listed>& tests() const { return tests_; }
    [[nodiscard]] const std::string& assembly(RunId run) const { return assemblies_.at(run); }
    [[nodiscard]] const std::string& provider(RunId run) const {
        const std::string& own = session(runs().at(run - 1).session).provider;
        return own == run::provider_id ? frameworks_.at(run) : own;
    }

    [[nodiscard]] std::size_t assemblies() const {
        std::set<std::string_view> distinct;
        for (const auto& [run, path] : assemblies_) distinct.insert(path);
        return distinct.size();
    }

private:
    void take(RunId run, Test test) {
        if (test.type == run::unread_type || own_field(test, run::field::left_out)) return;
        if (test.full_name.empty()) test.full_name = test.name;
        // NUnit's own notes, such as _PID, are no traits.
        std::erase_if(test.properties, [](const Field& field) { return field.name.starts_with('_'); });
        if (const auto parent = suites_.find({run, test.parent_id}); parent != suites_.end()) {
            const Test& suite = parent->second;
            for (const Field& field : suite.properties) {
                if (std::ranges::count(test.properties, field) == 0) test.properties.push_back(field);
            }
            if (suite.state != RunState::runnable &&
                (test.state == RunState::runnable || suite.state != RunState::on_request)) {
                test.state = suite.state;
            }
        }
        if (test.suite) {
            suites_[{run, test.id}] = test;
        } else {
            tests_.push_back({run, std::move(test)});
        }
    }

    EventSink* tape_;
    std::map<RunId, std::string> assemblies_;
    std::map<RunId, std::string> frameworks_;
    std::map<std::pair<RunId, std::string>, Test> suites_;
    std::vector<Listed> tests_;
};

std::string as_json(const Listing& listing) {
    const auto describe = [&](const Listed& listed) {
        const Test& test = listed.test;
        Json categories = Json::array();
        Json traits = Json::array();
        for (const auto& [name, value] : test.properties) {
            if (name == vstest::category_property) {
                categories.push_back(value);
            } else {
                traits.push_back({{"name", name}, {"value", value}});
            }
        }
        const auto is = [&](RunState state) {
            return test.state == RunState::unstated ? Json() : Json(test.state == state);
        };
        Json described{{"assembly", listing.assembly(listed.run)},
                       {"provider", listing.provider(listed.run)},
                       {"id", test.id},
                       {"name", test.full_name},
                       {"display_name", test.name},
                       {"categories", std::move(categories)},
                       {"traits", std::move(traits)},
                       {"explicit", is(RunState::on_request)},
                       {"ignored", is(RunState::ignored)}};
        if (const auto file = own_field(test, run::field::file)) described["file"] = *file;
        if (const auto line = parse_integer(own_field(test, run::field::line).value_or("")))
            described["line"] = *line;
        return described;
    };
    return text_of({{"format", 1}, {"tests", array_of(listing.tests(), describe)}}, 2) + "\n";
}

/// A file gets each name exactly, so that it selects the test, unless the name would not stay on its line.
std::string as_lines(const Listing& listing) {
    const bool terminal = prints_to_terminal();
    std::string text;
    std::size_t broken = 0;
    for (const Listed& listed : listing.tests()) {
        const std::string& name = listed.test.full_name;
        const bool breaks = name.find_first_of("\r\n") != std::string::npos;
        broken += breaks ? 1 : 0;
        text += (terminal || breaks ? printable(name) : name) + "\n";
    }
    if (broken > 0) {
        tell(fmt::format("a line break is shown as an escape in {}. --json has exact names",
                         counted(broken, "name")));
    }
    return text;
}

class Discover final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("TARGET", targets_,
                           "Projects, solutions, test assemblies, or Python's folders and files");
        arguments.flag("--json", json_, "Print JSON, with categories, traits and more");
        arguments.option("-o,--output", output_, "Also write a tape, such as tests.tape");
        arguments.flag("--force", force_, "Replace the tape if it exists");
        arguments.flag("--no-build", options_.no_build, "Use the assemblies of your last build");
        arguments.option("-c,--configuration", options_.configuration, "The configuration, such as Release");
        arguments.option("--target-framework", options_.framework, "Only this one, such as net8.0");
        arguments.flag("--testing-platform", options_.testing_platform,
                       "Ask Microsoft.Testing.Platform even if VSTest would do");
        arguments.option("--settings", settings_, "A runsettings file, in place of the project's own");
        arguments.option("--timeout", timeout_,
                         "Seconds for the discovery of each assembly; 300 unless given");
        python_.declare_for_discovery(arguments);
        watch_.declare(arguments);
    }

    std::vector<std::string>* foreign_arguments() override { return &foreign_; }

    Exit run() override {
        check_output();
        complete_options();
        return watch_.repeat(targets_, [this] { return list(); });
    }

private:
    Exit list() {
        std::optional<tape::TapeWriter> tape;
        if (!output_.empty()) tape.emplace();
        Listing listing(tape ? &*tape : nullptr);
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
        const bool whole = of_python.empty() || list_python(of_python, listing);
        python_.tidy_up({});

        if (tape) {
            if (!settings_.empty()) Intake(formats(), listing).read(settings_);
            write_atomically(output_, tape->close());
        }
        print(json_ ? as_json(listing) : as_lines(listing));
        tell(fmt::format("{} in {}{}", counted(listing.tests().size(), "test"),
                         of_python.empty() ? counted(listing.assemblies(), "assembly", "assemblies")
                                           : counted(listing.assemblies(), "project"),
                         tape ? "; wrote " + output_ : ""));
        return whole ? Exit::done : Exit::found;
    }

    /// False if some tests cannot be listed.
    bool list_python(const std::vector<std::string>& targets, EventSink& sink) {
        const run::Order order{
            .progress = [](std::string_view line) { tells_to_terminal() ? tell(line) : void(); },
            .warning = tell};
        run::Journal journal(sink, "(discovery)", now());
        journal.state(0, run::fact::request, "discovery");
        python_.take_foreign(foreign_);
        bool whole = true;
        for (const auto& [suite, driver] : python_.open(targets, order)) {
            journal.add(suite, now());
            for (const std::string& error : suite.errors) tell(error.substr(0, error.find('\n')));
            whole &= suite.errors.empty();
        }
        journal.end(now());
        return whole;
    }

    void check_output() const {
        std::error_code ignored;
        if (!std::filesystem::exists(output_, ignored)) return;
        const auto is_output = [&](const std::string& input) {
            return std::filesystem::equivalent(input, output_, ignored);
        };
        if (is_output(settings_) || std::ranges::any_of(targets_, is_output)) {
            throw Error(
                fmt::format("{}: it is an input, and will not be replaced. Name another file", output_));
        }
        if (!force_) {
            throw Error(
                fmt::format("{}: it exists. Name another file, or add --force to replace it", output_));
        }
    }

    void complete_options() {
        options_.settings_file = settings_;
        options_.warning = tell;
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
    dotnet::DiscoverOptions options_;
    PythonProvider python_;
    Watch watch_;
    std::vector<std::string> foreign_;
    std::string output_;
    std::string settings_;
    std::string timeout_;
    bool json_ = false;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_discover() { return std::make_unique<Discover>(); }

}  // namespace testtape::cli
