#include "recorder/results/report.hpp"

#include <utility>

#include "recorder/results/names.hpp"
#include "recorder/vstest/phrases.hpp"
#include "schemas/platform.hpp"

namespace testtape::results {

Report::Report(SourceId source, EventSink& sink)
    : sink_(&sink), session_(sink.add_session({source, std::string(platform::provider_id)})) {}

RunId Report::begin_run(std::string_view assembly, std::uint32_t line) {
    run_ = sink_->add_run({session_});
    subject(line, assembly);
    return run_;
}

void Report::state(std::uint32_t line, EventBody body, std::optional<Instant> time) {
    sink_->append({{.session = session_, .run = run_, .line = line, .time = time}, std::move(body)});
}

void Report::finished(std::uint32_t line, TestFinished test) {
    join_surrogates(test.test.name);
    join_surrogates(test.test.full_name);
    const auto time = test.result.end;
    state(line, std::move(test), time);
}

void Report::edge(std::uint32_t line, Edge edge, std::optional<Instant> time) {
    state(line, Step{.name = std::string(platform::run_step), .edge = edge}, time);
}

void Report::subject(std::uint32_t line, std::string_view assembly) {
    if (!assembly.empty()) state(line, Subject{std::string(platform::assembly_role), std::string(assembly)});
}

void Report::fact(std::uint32_t line, std::string_view group, std::string_view name, std::string_view value) {
    if (!value.empty()) state(line, Fact{std::string(group), std::string(name), std::string(value)});
}

void Report::totals(std::uint32_t line, Totals totals) {
    if (!totals.counts.empty()) state(line, std::move(totals));
}

void Report::keep(std::uint32_t line, Payload payload) {
    if (!payload.type.empty()) state(line, Opaque{std::move(payload)});
}

void Report::message(std::uint32_t line, Severity severity, std::string_view text) {
    vstest::state_message(severity, text, {.session = session_, .run = run_, .line = line}, *sink_);
}

void Report::damage(std::uint32_t line, std::string_view code, std::string text) {
    sink_->append({{.session = session_, .line = line},
                   Diagnostic{Severity::error, std::string(code), std::move(text)}});
}

void Report::blemish(std::uint32_t line, std::string text) {
    sink_->append(
        {{.session = session_, .line = line},
         Diagnostic{Severity::warning, std::string(platform::damage::unreadable), std::move(text)}});
}

void state_remains(std::string_view reason, SourceId source, EventSink& sink) {
    Report(source, sink).damage(1, platform::damage::cut, std::string(reason));
}

void Suites::enter(std::uint32_t line, std::string_view id, std::optional<std::string_view> assembly) {
    std::string position = next_id();
    levels_.push_back({id.empty() ? std::move(position) : std::string(id)});
    if (assembly && assembly_depth_ == 0) {
        assembly_depth_ = levels_.size();
        report_->begin_run(*assembly, line);
    }
}

void Suites::leave(std::uint32_t line, TestFinished suite) {
    const bool assembly = is_assembly();
    suite.test.suite = true;
    suite.test.id = std::move(levels_.back().id);
    levels_.pop_back();
    if (!assembly) suite.test.parent_id = levels_.back().id;
    visit(rest_);
    report_->finished(line, std::move(suite));
    if (assembly) assembly_depth_ = 0;
    visit(0);
}

void Suites::add(std::uint32_t line, TestFinished test) {
    std::string position = next_id();
    if (test.test.id.empty()) test.test.id = std::move(position);
    test.test.parent_id = levels_.back().id;
    add_the_rest(line);
    visit(rest_);
    report_->finished(line, std::move(test));
    visit(0);
}

void Suites::state(std::uint32_t line, EventBody body) {
    visit(rest_);
    report_->state(line, std::move(body));
    visit(0);
}

void Suites::fail_run(std::uint32_t line) {
    state(line, Fact{std::string(platform::group::run), std::string(platform::fact::verdict), "failed"});
}

void Suites::name_the_rest(std::uint32_t line, std::string_view name) {
    rest_name_ = name;
    if (rest_ == 0) return;
    visit(rest_);
    report_->subject(line, name);
    visit(0);
}

void Suites::add_the_rest(std::uint32_t line) {
    if (assembly_depth_ != 0 || rest_ != 0) return;
    rest_ = report_->begin_run(rest_name_, line);
    visit(0);
}

void Suites::visit(RunId run) {
    if (assembly_depth_ == 0) report_->move_to(run);
}

std::string Suites::next_id() {
    Level& parent = levels_.back();
    return (parent.id.empty() ? "" : parent.id + '.') + std::to_string(++parent.children);
}

}  // namespace testtape::results
