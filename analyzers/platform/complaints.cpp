#include "analyzers/platform/complaints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "analyzers/declared/analyzer.hpp"
#include "analyzers/declared/undiscovered.hpp"
#include "analyzers/platform/complaint_table.hpp"
#include "analyzers/platform/stack.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/wording.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

constexpr std::string_view complaint_type = "complaint";
constexpr std::size_t most_lines_heard = 200;  // Of one message.
constexpr std::size_t longest_line_heard = 2000;
constexpr std::size_t most_complaints = 1000;  // Of one record.
constexpr std::size_t most_further_lines = 12;

/// It refers to the line.
struct Heard {
    const Complaint* complaint = nullptr;
    Parts parts;

    explicit operator bool() const { return complaint != nullptr; }

    [[nodiscard]] std::string filled(std::string_view text) const {
        return fmt::format(fmt::runtime(text), parts[0], parts[1]);
    }
};

Heard hear(std::string_view line, std::span<const Complaint> table = complaint::table) {
    line = trim(line.substr(0, longest_line_heard));
    skip(line, "Message: ");  // Test Explorer's.
    const std::uint64_t bytes = bytes_in(line);
    for (const Complaint& each : table) {
        const auto parts = each.wording.match(line, bytes);
        // A user's own exception may have such plain words as "No data found for".
        if (parts && (each.broken.code != rule::test_runnable.code || !each.wording.text().ends_with("{0}") ||
                      (contains((*parts)[0], ".") && !contains((*parts)[0], " "))))
            return {&each, *parts};
    }
    return {};
}

/// Of a failed test. MSTest puts a line before some.
Heard hear_message(std::string_view message) {
    const std::string_view first = take_line(message);
    return hear(first.starts_with("Test method ") && !contains(first, "'") ? take_line(message) : first);
}

std::string_view without_adapters_prefix(std::string_view line) {
    line = trim(line);
    if (skip(line, "[MSTest][Discovery][") || skip(line, "[xUnit.net ")) return trim(after(line, "]"));
    return line;
}

/// Keeps each line that is a complaint, with the exception that follows it.
class ComplaintTracker final : public Tracker {
public:
    void take(const Event& event, Record& record, Store& /*store*/) override {
        const auto* log = std::get_if<Log>(&event.body);
        // A console does not show which of its lines are warnings.
        const bool of_console = record.is(kind::console);
        if (log == nullptr || (!of_console && log->topic == topic::record)) return;
        const bool may_complain = of_console || log->topic == topic::warning || log->topic == topic::error;
        std::string_view text = log->text;
        for (std::size_t i = 0; i < most_lines_heard && !text.empty() && (may_complain || open_ == &record);
             ++i) {
            const std::string_view line = take_line(text);
            if (may_complain && record.payloads.size() < most_complaints && hear(line)) {
                record.payloads.push_back(
                    {{.type = std::string(complaint_type), .data = std::string(trim(line))}, event.place});
                open_ = &record;
                further_ = 0;
            } else if (open_ == &record) {
                go_on(without_adapters_prefix(line), record.payloads.back());
            }
        }
    }

    [[nodiscard]] bool needs_details(const TestFinished& finished) const override {
        const Result& result = finished.result;
        if (result.outcome != Outcome::failed || result.stack_trace.empty()) return false;
        const auto is_on_stack = [&](std::string_view part) { return contains(result.stack_trace, part); };
        return std::ranges::any_of(std::array{"ctor(", "InitializeAsync", ".get_"}, is_on_stack) ||
               hear_message(result.message) || finished.test.name.starts_with("[Test ") ||
               result.label == "Invalid";
    }

private:
    void go_on(std::string_view line, StatedPayload& last) {
        const bool belongs = contains(line, "Exception") || line.starts_with("at ") ||
                             contains(line, "): at ") || line.starts_with("Stack") || line.starts_with("---");
        if (!belongs || ++further_ > most_further_lines || last.type != complaint_type) open_ = nullptr;
        if (open_ != nullptr) (last.data += '\n') += line.substr(0, longest_line_heard);
    }

    const Record* open_ = nullptr;  ///< Its last line was of a complaint.
    std::size_t further_ = 0;
};

/// The findings of one run.
class Hearing {
public:
    void take(const TestCase& test) {
        const ObservationRef result = test.result();
        const auto [known, is_new] = by_message_.try_emplace(result->message.view().data());
        if (is_new) known->second = hear_message(result->message);
        Heard heard = known->second;
        // Under the testing platform, xUnit gives a clean-up a result of its own.
        if (!heard && result->name.starts_with("[Test ")) heard = hear(result->name);
        if (!heard && result->label == "Invalid") heard = {&complaint::invalid};
        const auto frames = heard ? std::vector<Frame>() : own_frames_in(result->stack_trace);
        // The test may be inherited, so only its method's name counts.
        const auto is_test = [&](const Frame& frame) {
            const std::string bare = declared::bare_name(test.name);
            return frame.method.ends_with(bare.substr(std::min(bare.rfind('.'), bare.size())));
        };
        if (!frames.empty() && std::ranges::none_of(frames, is_test))
            heard = hear(frames.back().method, complaint::by_stack);
        if (!heard) return;
        of_results_.insert(heard.complaint->broken.code);
        Entry& entry = entry_for(heard, result->message + "\n" + result->stack_trace,
                                 result.evidence(test.name + " failed"));
        entry.finding.tests.push_back(test.name);
        entry.failed = heard.complaint->broken.code != rule::clean_up_succeeds.code;
    }

    /// It comes after the results, which a console and an adapter repeat.
    void take(const Record& record, const StatedPayload& said) {
        const Heard heard = hear(before(said.data, "\n"));
        const std::string_view code = heard.complaint->broken;
        if (of_results_.contains(code) || (code == rule::set_up_succeeds.code && !of_results_.empty()))
            return;
        Finding& finding = entry_for(heard, without_adapters_prefix(said.data),
                                     record.at(said.place.line, heard.filled(heard.complaint->message)))
                               .finding;
        if (heard.parts[0].empty() || (code != rule::declared_found.code && code != rule::ids_unique.code))
            return;
        const bool has_method = heard.complaint->wording.text().starts_with("{}UTA007");
        std::string name = has_method ? heard.filled("{0}.{1}") : std::string(heard.parts[0]);
        if (std::ranges::count(finding.tests, name) == 0) finding.tests.push_back(std::move(name));
    }

    void add_to(Diagnosis& diagnosis) && {
        // With a filter, that may as well be why no test ran.
        const bool filtered = std::ranges::any_of(
            diagnosis.run.steps, [](const ChainStep& step) { return step.filter_in.has_value(); });
        for (auto& [finding, failed, reasons] : entries_) {
            if (finding.code == rule::set_up_succeeds.code && reasons.size() > 1)
                finding.cause += fmt::format(" (and {})", counted(reasons.size() - 1, "other exception"));
            if (failed)
                finding.message += fmt::format(", so {} failed", counted(finding.tests.size(), "test"));
            const bool of_all = finding.code == rule::suite_loads.code;
            const bool fails_run = of_all || finding.code == rule::clean_up_succeeds.code;
            const bool empties_run = finding.severity > Severity::note &&
                                     (of_all || (finding.code == rule::declared_found.code && !filtered));
            declared::add_cause(
                std::move(finding),
                {fails_run ? rule::verdict_explained.code : "", empties_run ? rule::tests_ran.code : ""},
                diagnosis);
        }
    }

private:
    struct Entry {
        Finding finding;
        bool failed = false;
        std::set<std::string> reasons;  ///< NUnit has one message for all set-ups, whatever they throw.
    };

    /// All that have one message are one finding, with the words of the first.
    Entry& entry_for(const Heard& heard, std::string_view text, Evidence evidence) {
        constexpr std::size_t most_apart = 30;  // Past these, those of one wording are one.
        std::string message = heard.filled(heard.complaint->message);
        std::string key = message;
        if (entries_.size() >= most_apart && !places_.contains(key)) key = heard.complaint->message;
        const auto [place, is_new] = places_.emplace(std::move(key), entries_.size());
        if (is_new) {
            Finding finding{.code = heard.complaint->broken,
                            .severity = heard.complaint->severity,
                            .message = std::move(message),
                            .evidence = {std::move(evidence)}};
            if (!heard.complaint->fix.empty())
                finding.fixes.push_back({.text = heard.filled(heard.complaint->fix)});
            entries_.push_back({std::move(finding)});
        }
        entries_[place->second].reasons.emplace(before(text, "\n"));
        // Only some sources have the exception that follows.
        if (Finding& finding = entries_[place->second].finding;
            is_new || (finding.tests.empty() && !contains(finding.cause, thrown_in))) {
            const std::string lines = replaced(text, " Stack Trace: ", "\n");  // MSTest has both on one.
            const auto frames = own_frames_in(lines);
            if (is_new || !frames.empty())
                finding.cause =
                    gist_of(lines) +
                    (frames.empty() ? "" : fmt::format("{}{}", thrown_in, frames.front().with_place()));
        }
        return entries_[place->second];
    }

    static constexpr std::string_view thrown_in = "; thrown in ";

    std::vector<Entry> entries_;
    std::map<std::string, std::size_t, std::less<>> places_;
    std::unordered_map<const char*, Heard> by_message_;  ///< A store has each text once.
    std::set<std::string_view> of_results_;
};

/// What a session says for all its runs goes to the one whose assembly it names, or else to the first.
bool is_about(const Record& run, std::string_view text) {
    const auto is_named = [&](const Record* each) {
        const Stated* path = each->subjects.find(assembly_role);
        const std::string_view file = path != nullptr ? file_name(path->text) : "";
        return !file.empty() && contains(text, file.substr(0, file.rfind(".dll")));
    };
    const auto& runs = run.session->runs;
    return runs.empty() || is_named(&run) || (&run == runs.front() && std::ranges::none_of(runs, is_named));
}

void add_complaints(const std::shared_ptr<const Store>& /*store*/, Report& report) {
    for (Diagnosis& diagnosis : report.runs) {
        Hearing hearing;
        for (const TestCase& test : diagnosis.run.tests) {
            if (test.failed() && test.result()) hearing.take(test);
        }
        for (const Record* record : diagnosis.run.records) {
            for (const StatedPayload& said : record->payloads) {
                if (said.type == complaint_type) hearing.take(*record, said);
            }
            if (record->session == record) continue;
            for (const StatedPayload& said : record->session->payloads) {
                if (said.type == complaint_type && is_about(*record, said.data)) hearing.take(*record, said);
            }
        }
        std::move(hearing).add_to(diagnosis);
    }
}

}  // namespace

Analyzer make_complaints_analyzer() {
    return {{[]() -> std::unique_ptr<Tracker> { return std::make_unique<ComplaintTracker>(); }},
            add_complaints};
}

std::string reduced_complaints(std::string_view text, bool of_test, redaction::Masks& masks) {
    const auto name = [&](std::string_view part) {
        return before(part, "(").find_first_of("/\\ ") == npos ? masks.name(part) : "...";
    };
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < (of_test ? 1 : most_lines_heard) && !text.empty(); ++i) {
        const Heard heard = of_test ? hear_message(text) : hear(take_line(text));
        if (!heard) continue;
        const std::string wording =
            replaced(replaced(heard.complaint->wording.text(), "{}", "..."), "{0+}", "{0}");
        lines.push_back(fmt::format(fmt::runtime(wording), name(heard.parts[0]), name(heard.parts[1])));
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace testtape::platform
