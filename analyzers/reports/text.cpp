#include "analyzers/reports/text.hpp"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <span>

#include "analyzers/reports/wording.hpp"
#include "analyzers/run/summary.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/time.hpp"

namespace testtape {
namespace {

constexpr std::size_t widest_cell = 44;
constexpr std::size_t widest_text = 200;

fmt::text_style style_of(Severity severity) {
    if (severity == Severity::error) return fmt::emphasis::bold | fg(fmt::terminal_color::red);
    if (severity == Severity::warning) return fmt::emphasis::bold | fg(fmt::terminal_color::yellow);
    return fmt::emphasis::bold;
}

/// `a.trx, diag/log.txt in results/`
std::string listed(const std::vector<std::string>& files) {
    if (files.size() < 2) return fmt::to_string(fmt::join(files, ""));
    const auto [first, last] = std::ranges::minmax_element(files);
    std::string folder(first->begin(), std::ranges::mismatch(*first, *last).in1);
    folder.erase(folder.rfind('/') + 1);
    std::vector<std::string_view> names(files.begin(), files.end());
    for (std::string_view& name : names) name.remove_prefix(folder.size());
    return fmt::format("{}{}{}", fmt::join(names, ", "), folder.empty() ? "" : " in ", folder);
}

/// 0 for a run with nothing to tell. Then come an open question, a failed test, and the severities of
/// findings.
int urgency_of(const Diagnosis& diagnosis) {
    if (!diagnosis.findings.empty()) return 3 + static_cast<int>(diagnosis.findings.front().severity);
    if (diagnosis.completeness.unnamed_failures > 0 ||
        std::ranges::any_of(diagnosis.run.tests, &TestCase::failed))
        return 2;
    return diagnosis.undetermined.empty() ? 0 : 1;
}

/// The first line that most of the tests with this outcome give as their reason, and how many do.
std::string commonest_message(const TestRun& run, Outcome outcome) {
    std::unordered_map<std::string_view, std::size_t> times;
    std::size_t all = 0;
    std::size_t most = 0;
    std::string_view commonest;
    for (const TestCase& test : run.tests) {
        if (test.outcome != outcome || test.reported == false) continue;
        ++all;
        const std::string_view first = trim(before(trim(test.message()), "\n"));
        if (first.empty() || ++times[first] <= most) continue;
        ++most;
        commonest = first;
    }
    if (most == 0) return {};
    return fmt::format("{}{}",
                       all == 1      ? ""
                       : most == all ? "each: "
                                     : grouped(most) + " of them: ",
                       commonest);
}

/// Console text shows only what was printed, so one that raises nothing may still be of a run in trouble.
bool is_quiet_console(const Diagnosis& diagnosis) {
    const auto is_console = [](const Record* record) { return record->is("console"); };
    return urgency_of(diagnosis) == 0 && !diagnosis.run.records.empty() &&
           std::ranges::all_of(diagnosis.run.records, is_console);
}

class TextWriter {
public:
    explicit TextWriter(const TextOptions& options) : options_(options) {}

    std::string write(const Report& report) && {
        std::vector<std::pair<int, const Diagnosis*>> runs;
        runs.reserve(report.runs.size());
        for (const Diagnosis& diagnosis : report.runs)
            runs.emplace_back(is_brief() ? urgency_of(diagnosis) : 0, &diagnosis);
        std::ranges::stable_sort(runs, std::greater(), [](const auto& run) { return run.first; });
        has_namesakes_ = run::repeats_a_suite(report);
        bool folds = false;
        for (const auto& [urgency, diagnosis] : runs) {
            if (!text_.empty()) line("");
            folds = folds || (urgency == 0 && runs.front().first > 2 && is_full());
            if (folds) {
                line("{}: no findings", printable(title_of(*diagnosis)));
            } else {
                write(*diagnosis, report);
            }
        }
        if (options_.story && report.runs.size() > 1 && !has_namesakes_) write_total(report);
        if (is_brief() && !runs.empty() && std::ranges::all_of(report.runs, is_quiet_console))
            line(
                "\nIf a test is missing, the console does not show why. This does:  testtape record -- YOUR "
                "TEST COMMAND");
        return std::move(text_);
    }

private:
    /// Whether the answer is to be on the first screen, and the rest a flag away.
    [[nodiscard]] bool is_brief() const {
        return options_.story && !options_.all && !options_.evidence && !options_.steps;
    }

    [[nodiscard]] bool is_full(std::size_t since = 0) const {
        constexpr std::ptrdiff_t most_lines = 24;
        return is_brief() && std::ranges::count(std::string_view(text_).substr(since), '\n') > most_lines;
    }

    template <class... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
        text_.erase(text_.find_last_not_of(' ') + 1);
        text_ += '\n';
    }

    [[nodiscard]] std::string styled(fmt::text_style style, std::string_view text) const {
        return options_.colour ? fmt::format(style, "{}", text) : std::string(text);
    }

    [[nodiscard]] std::string shown(std::string_view text, std::size_t width = widest_text) const {
        return options_.all ? printable(text) : shortened(printable(text), width);
    }

    void write(const Diagnosis& diagnosis, const Report& report) {
        const std::size_t start = text_.size();
        line("{}", styled(fmt::emphasis::bold, printable(title_of(diagnosis))));
        if (has_namesakes_ || options_.evidence || (report.runs.size() > 1 && diagnosis.run.assembly.empty()))
            line("  from {}", printable(listed(diagnosis.run.files)));
        if (options_.story) write_story(diagnosis);
        if (options_.story)
            write_failed_steps(report, static_cast<std::size_t>(&diagnosis - report.runs.data()));
        if (options_.steps || options_.evidence) write_details(diagnosis.run);
        if (options_.steps && !diagnosis.run.steps.empty()) {
            line("");
            for (const ChainStep& step : diagnosis.run.steps) write_step(step, 2);
        }
        if (diagnosis.replay) write_replay(*diagnosis.replay);
        std::vector<const Finding*> rest;
        for (const Finding& finding : diagnosis.findings) {
            if (!finding.follows.empty() && !options_.all && !options_.evidence) continue;
            is_full(start) ? rest.push_back(&finding) : write_finding(finding, diagnosis);
        }
        write_headings(rest);
        const bool answered = !diagnosis.findings.empty() &&
                              diagnosis.findings.front().severity == Severity::error &&
                              !diagnosis.findings.front().fixes.empty();
        write_undetermined(diagnosis.undetermined, is_brief() && (answered || !rest.empty()));
        if (diagnosis.findings.empty() && diagnosis.undetermined.empty()) line("\nno findings");
    }

    void write_total(const Report& report) {
        const run::Summary summary = run::summarize(report);
        if (summary.count(Outcome::passed) + summary.count(Outcome::failed) == 0) return;
        const auto broken =
            static_cast<std::size_t>(std::ranges::count_if(report.runs, [](const Diagnosis& each) {
                return std::ranges::count(each.findings, Severity::error, &Finding::severity) > 0;
            }));
        line("\nin all, {}{}", styled(fmt::emphasis::bold, run::total_of(summary)),
             broken > 0 ? fmt::format("; and {} with an error", counted(broken, "run")) : "");
    }

    void write_story(const Diagnosis& diagnosis) {
        if (diagnosis.story.empty()) return;
        std::size_t width = 0;
        for (const StoryLine& step : diagnosis.story) {
            if (!step.result.empty())
                width = std::max(width, length_in_characters(shortened(printable(step.what), widest_cell)));
        }
        line("");
        for (const auto& [step, label, what, result, settles] : diagnosis.story) {
            const std::string cell = shown(what, result.empty() ? widest_text : widest_cell);
            const std::size_t padding = width - std::min(width, length_in_characters(cell));
            line("  {:<12} {}{}     {}", label, cell, std::string(padding, ' '), shown(result));
        }
        if (const std::string growth = run::growth_of({&diagnosis, 1}); !growth.empty())
            line("  {:<12} {}", "", growth);
        std::vector<std::string> executed;
        std::vector<std::string> failures;
        std::vector<std::string> skipped;
        for (const TestCase& test : diagnosis.run.tests) {
            if (options_.executed && test.executed == true) executed.push_back(test.name);
            if (test.outcome == Outcome::failed && test.reported != false) failures.push_back(test.name);
            if (test.outcome == Outcome::skipped && test.reported != false) skipped.push_back(test.name);
        }
        write_names(executed, fmt::format("  {:<12} ", "executed"));
        write_names(failures, fmt::format("  {:<12} ", "failed"));
        write_message(diagnosis.run, Outcome::failed);
        write_names(skipped, fmt::format("  {:<12} ", "skipped"));
        write_message(diagnosis.run, Outcome::skipped);
    }

    void write_message(const TestRun& run, Outcome outcome) {
        if (const std::string message = commonest_message(run, outcome); !message.empty())
            line("  {:<12} {}", "", shown(message));
    }

    void write_failed_steps(const Report& report, std::size_t run) {
        constexpr std::size_t most_shown = 5;
        const auto end = report.failed_steps.lower_bound({run + 1, 0});
        auto next = report.failed_steps.lower_bound({run, 0});
        for (std::size_t count = 0; next != end && (options_.all || count < most_shown); ++next, ++count) {
            const FailedStep& step = next->second;
            line("\n  {}:{}: {}", printable(step.file), step.line, shown(step.text));
            line("    {}{}{}", step.status, step.message.empty() ? "" : ": ", shown(step.message));
            line("    in {}", shown(report.runs[run].run.tests[next->first.second].name));
        }
        if (const auto rest = static_cast<std::size_t>(std::distance(next, end)); rest > 0)
            line("\n  and {} (--all lists them)", counted(rest, "more failed step"));
    }

    void write_details(const TestRun& run) {
        line("");
        for (const Detail& detail : run.details) {
            const std::string value =
                detail.value ? fmt::format("{} ({})", shown(*detail.value), name_of(detail.known))
                             : "undetermined";
            line("  {:<16} {}", in_words(detail.name), value);
            if (options_.evidence) write_evidence(detail.evidence, "    ");
        }
    }

    void write_step(const ChainStep& step, std::size_t indent) {
        std::vector<std::string> notes = {std::string(name_of(step.known))};
        if (step.line != 0) notes.back() += fmt::format(" at line {}", step.line);
        if (step.clock || step.time)
            notes.push_back(step.clock ? format_clock(*step.clock) : format_instant(*step.time));
        if (step.duration) notes.push_back(duration_text(*step.duration));
        for (const auto& [name, value] : step.counts)
            notes.push_back(fmt::format("{} {}", fmt::group_digits(value), in_words(name)));
        if (!step.finished) notes.emplace_back("did not finish");
        const std::string margin(indent, ' ');
        line("{:<25} {}", margin + step.name, fmt::join(notes, ", "));
        if (step.filter_in) line("{}  in:  {}", margin, shown(*step.filter_in, 2 * widest_cell));
        if (step.filter_out) line("{}  out: {}", margin, shown(*step.filter_out, 2 * widest_cell));
        for (const ChainStep& inner : step.steps) write_step(inner, indent + 2);
    }

    void write_replay(const Replay& replay) {
        if (!replay.obstacle.empty()) return line("\nnot replayed: {}", shown(replay.obstacle));
        if (const auto& parting = replay.divergence) {
            line("\n{} from the model: {}", styled(style_of(Severity::warning), "first difference"),
                 parting->what);
            line("  expected  {}\n  actual    {}", shown(parting->expected), shown(parting->actual));
        } else {
            line("\nthe model gives the same run{}",
                 replay.whole_tree ? "" : ", on the tests found at discovery");
        }
        if (!replay.fits.empty()) line("  these versions and settings fit the evidence:");
        for (const auto& [name, value] : replay.fits) line("    {:<40} {}", name, shown(value));
    }

    [[nodiscard]] std::string heading_of(const Finding& finding) const {
        const auto tag = fmt::format("{}[{}]", name_of(finding.severity), finding.code);
        return fmt::format("{}: {}", styled(style_of(finding.severity), tag), shown(finding.message));
    }

    void write_headings(std::span<const Finding* const> findings) {
        constexpr std::size_t most_shown = 4;
        if (findings.empty()) return;
        line("\n{} (--all shows them in full):", counted(findings.size(), "more finding"));
        for (const Finding* finding : findings.first(std::min(findings.size(), most_shown)))
            line("  {}{}", heading_of(*finding),
                 finding->tests.empty() ? "" : ", such as " + shown(finding->tests.front()));
    }

    void write_finding(const Finding& finding, const Diagnosis& diagnosis) {
        line("\n{}", heading_of(finding));
        write_names(finding.tests, "  ");
        if (!finding.cause.empty()) line("  cause: {}", shown(finding.cause, 2 * widest_text));
        for (const Fix& fix : finding.fixes)
            line("  {}: {}{}", &fix == &finding.fixes.front() ? "fix" : " or", printable(fix.text),
                 fix.proof.empty() ? "" : fmt::format("   ({})", fix.proof));
        if (!finding.no_fix.empty()) line("  no fix: {}", finding.no_fix);
        if (options_.evidence) write_evidence(finding.evidence, "  ");
        if (options_.all || options_.evidence) return;
        std::vector<std::string_view> followers;
        for (const Finding& other : diagnosis.findings) {
            if (other.follows == finding.code) followers.push_back(other.code);
        }
        if (!followers.empty()) line("  this also causes: {}", fmt::join(followers, ", "));
    }

    void write_names(const std::vector<std::string>& names, std::string_view margin) {
        if (options_.all || names.size() == 1) {
            for (const std::string& name : names) line("{}{}", margin, shown(name));
        } else if (!names.empty()) {
            line("{}{} and {} more (--all lists them)", margin, shown(names.front()),
                 grouped(names.size() - 1));
        }
    }

    void write_evidence(const std::vector<Evidence>& evidence, std::string_view margin) {
        for (const auto& [file, at, shows] : evidence)
            line("{}{}:{}: {}", margin, printable(file), at, shown(shows));
    }

    void write_undetermined(const std::vector<Undetermined>& all, bool only_codes) {
        if (only_codes && !all.empty()) {
            std::vector<std::string_view> codes;
            std::ranges::transform(all, std::back_inserter(codes), &Undetermined::code);
            return line("\n{} (--all says what each check needs): {}",
                        styled(fmt::emphasis::bold, "undetermined"), fmt::join(codes, ", "));
        }
        std::map<std::string_view, std::vector<std::string_view>> by_need;
        for (const auto& [code, needs] : all) by_need[needs].push_back(code);
        for (const auto& [needs, codes] : by_need) {
            line("\n{} (too little evidence to check): {}", styled(fmt::emphasis::bold, "undetermined"),
                 fmt::join(codes, ", "));
            line("  the check needs {}", shown(needs));
        }
    }

    TextOptions options_;
    bool has_namesakes_ = false;  ///< Only their files tell some runs apart.
    std::string text_;
};

}  // namespace

std::string as_text(const Report& report, const TextOptions& options) {
    return TextWriter(options).write(report);
}

}  // namespace testtape
