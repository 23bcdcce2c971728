#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"

namespace testtape::results {

/// Emits the events of one document's session. An event goes to the current run, which is none at first.
class Report {
public:
    Report(SourceId source, EventSink& sink);

    /// Adds a run and makes it the current one. `assembly` may be empty.
    RunId begin_run(std::string_view assembly, std::uint32_t line);
    void move_to(RunId run) { run_ = run; }

    void state(std::uint32_t line, EventBody body, std::optional<Instant> time = {});
    void finished(std::uint32_t line, TestFinished test);
    void edge(std::uint32_t line, Edge edge, std::optional<Instant> time = {});

    // These state nothing if the value is empty.
    void subject(std::uint32_t line, std::string_view assembly);
    void fact(std::uint32_t line, std::string_view group, std::string_view name, std::string_view value);
    void totals(std::uint32_t line, Totals totals);
    void keep(std::uint32_t line, Payload payload);

    /// A message of the platform or of an adapter, with the facts that it shows.
    void message(std::uint32_t line, Severity severity, std::string_view text);

    // Of the whole session. A blemish costs no result.
    void damage(std::uint32_t line, std::string_view code, std::string text);
    void blemish(std::uint32_t line, std::string text);

private:
    EventSink* sink_;
    SessionId session_;
    RunId run_ = 0;
};

/// Follows nested suites, and keeps the report at the run that they belong to. An assembly has a run, and the
/// tests outside of any share another.
class Suites {
public:
    explicit Suites(Report& report) : report_(&report) {}

    /// `assembly` is its path if the suite stands for one. Without an `id`, it gets that of its position.
    void enter(std::uint32_t line, std::string_view id, std::optional<std::string_view> assembly);

    /// Of the suite last entered.
    [[nodiscard]] bool is_assembly() const { return assembly_depth_ == levels_.size(); }

    /// States the result of the suite last entered.
    void leave(std::uint32_t line, TestFinished suite);

    /// States a test case's result. Without an id it gets that of its position, such as `2.1.7`.
    void add(std::uint32_t line, TestFinished test);

    /// States something about the suite last entered, in its run.
    void state(std::uint32_t line, EventBody body);

    /// States that its run failed, for a failure outside of any test.
    void fail_run(std::uint32_t line);

    /// Names the run of the tests that are in no assembly, whether it has been added or not. For use outside
    /// of any suite.
    void name_the_rest(std::uint32_t line, std::string_view name);

    /// Adds that run if it is missing, which otherwise comes with its first test.
    void add_the_rest(std::uint32_t line);

private:
    struct Level {
        std::string id;
        std::size_t children = 0;
    };

    std::string next_id();

    /// Outside of an assembly the report rests at the whole session, and goes to `run` only for an event.
    void visit(RunId run);

    Report* report_;
    std::vector<Level> levels_{1};    ///< The first is the document.
    std::size_t assembly_depth_ = 0;  ///< The size of levels_ in an assembly's own suite; 0 outside.
    std::string rest_name_;
    RunId rest_ = 0;
};

/// Format::read_remains of every result file.
void state_remains(std::string_view reason, SourceId source, EventSink& sink);

}  // namespace testtape::results
