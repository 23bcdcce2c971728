#include "replay/reqnroll/trace.hpp"

#include <algorithm>
#include <array>

// A trace, with a test's own output in between:
//
//   Given these prices:
//     --- table step argument ---
//     | rye  | 2 |
//   counted
//   -> done: Steps.Prices(<table>) (0,0s)
//   Then the total is 5
//   -> error: Expected 5
//   but found 2 (0.0s)

namespace testtape::reqnroll {
namespace {

constexpr std::string_view arrow = "-> ";

struct Wording {
    StepStatus status;
    std::string_view start;
};

/// The last is that of Reqnroll 2.
constexpr std::array<Wording, 8> wordings = {{
    {StepStatus::done, "done:"},
    {StepStatus::error, "error:"},
    {StepStatus::skipped, "skipped:"},
    {StepStatus::not_reached, "skipped because of previous errors"},
    {StepStatus::pending, "pending:"},
    {StepStatus::binding_error, "binding error:"},
    {StepStatus::undefined, "undefined:"},
    {StepStatus::undefined, "No matching step definition found"},
}};

const Wording* wording_of(std::string_view line) {
    if (!line.starts_with(arrow)) return nullptr;
    const auto* found = std::ranges::find_if(wordings, [&](const Wording& wording) {
        return line.substr(arrow.size()).starts_with(wording.start);
    });
    return found == wordings.end() ? nullptr : found;
}

bool is_remark(std::string_view line) {
    return line.starts_with("-> warning:") || line.starts_with("-> duration:") ||
           line.starts_with("-> Attachment");
}

/// Without colours and carriage returns.
std::vector<std::string> plain_lines(std::string_view output) {
    std::vector<std::string> lines(1);
    for (std::size_t i = 0; i < output.size(); ++i) {
        if (output.substr(i).starts_with("\x1b[")) {
            i = std::min(output.find_first_not_of("0123456789;", i + 2), output.size());
        } else if (output[i] == '\n') {
            lines.emplace_back();
        } else if (output[i] != '\r') {
            lines.back() += output[i];
        }
    }
    return lines;
}

std::string squeezed(std::string text) {
    std::erase_if(text, [](char c) { return blanks.find(c) != npos; });
    return text;
}

bool fits_with_placeholders(std::string_view pattern, std::string_view text) {
    for (bool first = true;; first = false) {
        const auto open = pattern.find('<');
        const auto close = pattern.find('>', open);
        if (close == npos) return first ? text == pattern : text.ends_with(pattern);
        const auto found = text.find(pattern.substr(0, open));
        if (found == npos || (first && found != 0)) return false;
        text.remove_prefix(found + open);
        pattern.remove_prefix(close + 1);
    }
}

/// Where ` (0.0s)` begins at the end of the text; npos if it is not there.
std::size_t start_of_duration(std::string_view text) {
    const auto open = text.rfind(" (");
    if (open == npos || !text.ends_with("s)") || text.size() - open < 5) return npos;
    return text.find_first_not_of("0123456789.,", open + 2) == text.size() - 2 ? open : npos;
}

struct ExpectedStep {
    std::uint32_t line = 0;
    std::string text;
    std::string argument;
    bool has_placeholders = false;

    [[nodiscard]] bool is(const std::string& traced) const {
        if (traced.starts_with(' ')) return false;
        return has_placeholders ? fits_with_placeholders(text, squeezed(traced)) : text == squeezed(traced);
    }
};

class Aligner {
public:
    /// If `every_outcome`, a step has not ended before its outcome, whatever the test writes meanwhile.
    Aligner(const std::vector<ExpectedStep>& expected, bool every_outcome)
        : expected_(&expected), every_outcome_(every_outcome) {}

    StepTrace align(const std::vector<std::string>& lines) && {
        for (const std::string& line : lines) {
            if (!take(line)) return {StepTrace::Fit::other_steps};
        }
        // With stopAtFirstError, the trace ends at the cause. Among silent steps, a line that seems to be the
        // test's own output may be a step that has since been edited.
        const bool stopped = trace_.cause() != nullptr && trace_.cause() == &trace_.steps.back() &&
                             (every_outcome_ || !has_output_);
        if (trace_.steps.size() < expected_->size() && !stopped) return {StepTrace::Fit::other_steps};
        trace_.fit = StepTrace::Fit::exact;
        for (std::size_t i = 0; i < arguments_.size(); ++i) {
            const ExpectedStep& step = (*expected_)[i];
            if (!step.has_placeholders && arguments_[i] != step.argument)
                trace_.fit = StepTrace::Fit::other_arguments;
        }
        return std::move(trace_);
    }

private:
    /// False for an outcome that no expected step can have had.
    bool take(const std::string& line) {
        if (const Wording* wording = wording_of(line)) return take_outcome(*wording, line);
        const std::size_t count = trace_.steps.size();
        const bool ended =
            count == 0 || !every_outcome_ || trace_.steps.back().status != StepStatus::unstated;
        if (ended && count < expected_->size() && (*expected_)[count].is(line)) {
            trace_.steps.push_back({(*expected_)[count].line, line});
            arguments_.emplace_back();
            in_argument_ = in_message_ = has_output_ = false;
        } else if (in_message_) {
            extend_message('\n' + line);
        } else if (count > 0) {
            take_aside(line);
        }
        return true;
    }

    void take_aside(const std::string& line) {
        const bool opens = line.starts_with("  --- ") && line.ends_with(" step argument ---");
        in_argument_ = opens || (in_argument_ && (line.empty() || line.starts_with("  ")));
        // What is indented after the whole argument is the test's own output.
        const std::string& wanted = (*expected_)[arguments_.size() - 1].argument;
        const bool more = arguments_.back() != wanted || line.starts_with("  |");
        if (in_argument_ && !opens && more) arguments_.back() += squeezed(line);
        TracedStep& step = trace_.steps.back();
        has_output_ = has_output_ || (!in_argument_ && step.status == StepStatus::unstated);
        if (line.starts_with(arrow) && !is_remark(line) && step.status == StepStatus::unstated) {
            step.status = StepStatus::unrecognized;
            step.message = line.substr(arrow.size());
        }
    }

    bool take_outcome(const Wording& wording, std::string_view line) {
        if (trace_.steps.empty()) return false;
        TracedStep& step = trace_.steps.back();
        in_argument_ = in_message_ = false;
        if (step.status != StepStatus::unstated && step.status != StepStatus::unrecognized) {
            // A loader's errors follow the first, and a note on scopes comes before `undefined`.
            return step.status == wording.status &&
                   (step.status == StepStatus::error || step.status == StepStatus::undefined);
        }
        step.status = wording.status;
        step.message.clear();
        line.remove_prefix(arrow.size() + (wording.start.ends_with(':') ? wording.start.size() : 0));
        if (step.status == StepStatus::undefined) line = line.substr(0, line.find(" Use the following code"));
        if (step.status >= StepStatus::error) extend_message(trim(line));
        return true;
    }

    /// Only an error shows where its lines end.
    void extend_message(std::string_view text) {
        TracedStep& step = trace_.steps.back();
        const std::size_t end = step.status == StepStatus::error ? start_of_duration(text) : text.size();
        step.message += text.substr(0, end);
        in_message_ = end == npos;
    }

    const std::vector<ExpectedStep>* expected_;
    bool every_outcome_;
    bool in_argument_ = false;
    bool in_message_ = false;
    bool has_output_ = false;
    std::vector<std::string> arguments_;
    StepTrace trace_;
};

}  // namespace

std::string_view name_of(StepStatus status) {
    if (status == StepStatus::unstated) return "unstated";
    const auto* wording = std::ranges::find(wordings, status, &Wording::status);
    return wording == wordings.end() ? "unrecognized" : wording->start.substr(0, wording->start.find(':'));
}

const TracedStep* StepTrace::cause() const {
    const auto found =
        std::ranges::find_if(steps, [](const TracedStep& step) { return step.status >= StepStatus::error; });
    return found == steps.end() ? nullptr : &*found;
}

StepTrace follow_trace(std::string_view output, const Feature& feature, const Scenario& scenario,
                       const Row* row) {
    const std::vector<std::string> lines = plain_lines(output);
    if (std::ranges::none_of(lines, wording_of)) return {};
    std::vector<ExpectedStep> expected;
    for (const FeatureStep* step : feature.steps_of(scenario)) {
        const Row* own = step->line > scenario.line ? row : nullptr;
        const std::string text = filled_in(step->text, scenario, own);
        const bool open = row == nullptr && (contains(text, "<") || contains(step->argument, "<"));
        expected.push_back({step->line, squeezed(text.substr(0, text.find('\n'))),
                            squeezed(filled_in(step->argument, scenario, own)), open});
    }
    if (feature.by_layout) {  // Some of them may be descriptions.
        std::set<std::string> traced;
        for (const std::string& line : lines) traced.insert(squeezed(line));
        std::erase_if(expected, [&](const ExpectedStep& step) {
            return !step.has_placeholders && !traced.contains(step.text);
        });
    }
    StepTrace trace = Aligner(expected, true).align(lines);
    const auto is_done = [](const std::string& line) { return wording_of(line) == wordings.data(); };
    if (std::ranges::any_of(lines, is_done)) return trace;
    // Steps that pass may be silent. Then a step that stands twice is as many lines.
    StepTrace silent = Aligner(expected, false).align(lines);
    return silent.fit == StepTrace::Fit::other_steps && trace.steps.size() == expected.size() ? trace
                                                                                              : silent;
}

}  // namespace testtape::reqnroll
