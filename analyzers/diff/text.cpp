#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <span>

#include "analyzers/diff/output.hpp"
#include "analyzers/diff/test_changes.hpp"
#include "analyzers/failure/text.hpp"
#include "engine/support/text.hpp"

namespace testtape::diff {
namespace {

std::string state_in_words(const TestCase& test) {
    if (is_left_out(test)) return "left out";
    if (!test.outcome) return test.reported == false ? "not reported" : "listed";
    if (test.outcome == Outcome::not_run) return "not run";
    std::string words(name_of(*test.outcome));
    if (test.executed == false && test.outcome != Outcome::skipped) words += " without running";
    if (test.executed == true && test.outcome == Outcome::skipped) words += " while running";
    return test.reported == false ? words + ", never reported" : words;
}

class DiffWriter {
public:
    explicit DiffWriter(bool all) : all_(all) {}

    std::string write(const std::vector<RunComparison>& all) && {
        for (const RunComparison& runs : all) {
            if (!text_.empty()) text_ += '\n';
            write(runs);
        }
        return std::move(text_);
    }

private:
    static constexpr std::size_t most_tests = 10;
    static constexpr std::size_t most_causes = 3;
    static constexpr std::size_t widest = 200;

    [[nodiscard]] std::string shown(std::string_view text) const {
        return all_ ? printable(text) : shortened(printable(text), widest);
    }

    void write(const RunComparison& runs) {
        text_ += shown(runs.assembly().empty() ? "(assembly not named)" : runs.assembly());
        if (runs.a == nullptr || runs.b == nullptr) {
            text_ += fmt::format(": only {} has this run{}\n", runs.a != nullptr ? "A" : "B",
                                 runs.idle ? ", which has no results" : "");
            return;
        }
        if (runs.parting && !runs.causes.empty()) {
            text_ += ": the runs differ\n\n";
            write_causes(runs);
            // A step between the filter and the results adds nothing to a cause that is plain.
            if (all_ || runs.causes.front().proof.starts_with("simulated") || runs.tests.empty())
                write_parting("\nthey", *runs.parting);
        } else if (runs.parting) {
            write_parting(": the runs", *runs.parting);
            text_ += fmt::format("\ncause: undetermined\n  {}\n", runs.no_cause);
        } else if (runs.undetermined) {
            text_ += fmt::format(": undetermined, since {}\n", runs.no_cause);
        } else {
            text_ += fmt::format(
                ": {} ({} compared)\n",
                runs.partial ? "no difference in the part that both show" : "the runs behave alike",
                counted(runs.tests_alike, "test"));
        }
        write_notes(runs);
        std::vector<TestChange> listed;
        std::ranges::copy_if(runs.tests, std::back_inserter(listed),
                             [&](const TestChange& c) { return all_ || !c.left_out; });
        if (runs.parting && runs.tests.empty() && runs.tests_alike > 0)
            text_ += fmt::format("\nno change in the {} compared\n", counted(runs.tests_alike, "test"));
        for (std::span rest(listed); !rest.empty();) {
            const auto count =
                static_cast<std::size_t>(std::ranges::count(rest, rest.front().kind(), &TestChange::kind));
            write_tests(rest.first(count));
            rest = rest.subspan(count);
        }
        if (!all_) write_left_out(runs);
    }

    /// What the assemblies of a solution share is said once.
    void write_notes(const RunComparison& runs) {
        std::vector<std::string> notes;
        for (const auto& [kind, name, in_a, in_b] : runs.differences) {
            if (std::ranges::find(runs.causes, name, &Cause::name) == runs.causes.end())
                notes.push_back(
                    fmt::format("{} is {} in A, and {} in B", shown(name), shown(in_a), shown(in_b)));
        }
        const std::string code = printable(runs.code.in_words(all_ ? npos : most_causes));
        if (!code.empty() && (all_ || std::ranges::count(runs.causes, code_factor, &Cause::kind) == 0))
            notes.push_back(code);
        for (const std::string& note : notes) {
            if (noted_.insert(note).second)
                text_ += fmt::format("{}: {}\n", runs.parting ? "also" : "note", note);
        }
        for (const std::string& remark : runs.remarks) text_ += fmt::format("note: {}\n", remark);
    }

    void write_left_out(const RunComparison& runs) {
        for (const auto& [side, other] : {std::pair("A", &TestChange::b), std::pair("B", &TestChange::a)}) {
            const auto only_there = [member = other](const TestChange& change) {
                return change.left_out && change.*member != nullptr && !is_left_out(*(change.*member));
            };
            const auto count = static_cast<std::size_t>(std::ranges::count_if(runs.tests, only_there));
            if (count == 0) continue;
            text_ += fmt::format(
                "\n{} left out of {} by its filter\n  {}{}\n", counted(count, "test was", "tests were"), side,
                shown(std::ranges::find_if(runs.tests, only_there)->name()),
                count > 1 ? fmt::format(" and {} more (--all lists them)", grouped(count - 1)) : "");
        }
    }

    void write_parting(std::string_view subject, const Parting& parting) {
        text_ += fmt::format("{} first differ in {}\n", subject, parting.what);
        write_side("A", parting.in_a, parting.only_in_a);
        write_side("B", parting.in_b, parting.only_in_b);
    }

    void write_side(std::string_view side, std::string_view text, const std::vector<std::string>& own) {
        text_ += fmt::format("  {}  {}", side, shown(text));
        if (!own.empty() && !contains(text, own.front())) {
            text_ += ", with " + shown(own.front());
            if (own.size() > 1) text_ += fmt::format(" and {} more", grouped(own.size() - 1));
        }
        text_ += '\n';
    }

    static std::string title_of(const Cause& cause) {
        if (cause.kind == factor::version) return fmt::format("the {} version", cause.name);
        if (cause.name == run::options_name || cause.kind == factor::filter) return "the " + cause.name;
        if (cause.kind == factor::setting) return "the setting " + cause.name;
        return cause.kind == factor::several ? cause.name + " together" : cause.name;
    }

    void write_causes(const RunComparison& runs) {
        for (std::size_t count = 0; const Cause& cause : runs.causes) {
            // An upgrade may bring dozens of packages.
            if (cause.kind == factor::version && ++count > most_causes && !all_) {
                if (count == most_causes + 1)
                    text_ += "or: the versions of further packages (--all lists them)\n";
                continue;
            }
            const bool adds =
                cause.kind == factor::filter && std::ranges::any_of(runs.tests, &TestChange::left_out);
            const std::string name = title_of(cause);
            text_ +=
                fmt::format("{}: {}{}\n  A  {}\n  B  {}\n  {}\n",
                            &cause == &runs.causes.front() ? "likely cause"
                            : adds                         ? "and"
                                                           : "or",
                            name, cause.known ? "" : " (assumed: the evidence does not state it for both)",
                            shown(cause.in_a), shown(cause.in_b), printable(cause.proof));
        }
    }

    void write_tests(std::span<const TestChange> changes) {
        text_ += fmt::format("\n{} {}\n", counted(changes.size(), "test"), word_for(changes.front().kind()));
        std::vector<TestChange> listed(changes.begin(), changes.end());
        std::ranges::stable_partition(listed, [](const TestChange& change) {
            return change.b != nullptr && change.b->outcome == Outcome::failed;
        });
        if (!all_ && listed.size() > most_tests) listed.resize(most_tests);
        for (const TestChange& change : listed) {
            const auto& [a, b, left_out] = change;
            text_ += fmt::format(
                "  {}   {}{}{}\n", shown(change.name()), a != nullptr ? state_in_words(*a) : "",
                a != nullptr && b != nullptr ? " -> " : "", b != nullptr ? state_in_words(*b) : "");
            constexpr std::size_t most_lines = 5;
            if (const TestCase* failed = b != nullptr && b->failed() ? b : a;
                !left_out && failed != nullptr && failed->failed())
                text_ += failure::laid_out(failed->message(), 6, all_ ? npos : most_lines);
        }
        if (listed.size() < changes.size())
            text_ +=
                fmt::format("  and {} more (--all lists them)\n", grouped(changes.size() - listed.size()));
    }

    bool all_;
    std::set<std::string> noted_;
    std::string text_;
};

}  // namespace

std::string_view word_for(TestChange::Kind kind) {
    if (kind == TestChange::Kind::changed) return "changed";
    return kind == TestChange::Kind::vanished ? "vanished" : "appeared";
}

std::string as_text(const std::vector<RunComparison>& runs, bool all) { return DiffWriter(all).write(runs); }

}  // namespace testtape::diff
