#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "analyzers/catalogue.hpp"
#include "analyzers/nunit/rules.hpp"
#include "engine/support/text.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

using Kind = Rewrite::Kind;

bool ran_unasked(const TestCase& test) { return test.ran() && test.asked == false; }

/// A finding that more ran than was asked for, with the cause that the filters show.
Finding widening(const AdapterRun& run, std::string_view code, std::string message, const Cases& extra) {
    Finding finding{.code = std::string(code),
                    .severity = Severity::error,
                    .message = std::move(message),
                    .evidence = run.rewrite.evidence,
                    .step = std::string(run.rewrite.step)};
    const Kind kind = run.rewrite.kind;
    if (kind == Kind::dropped || kind == Kind::blanked || kind == Kind::replaced) {
        finding.cause = cause_from(run.rewrite);

        return finding;
    }
    std::unordered_set<std::string_view> asked;
    for (const TestCase& test : run.tests) {
        if (test.asked == true) asked.insert(test.name);
    }
    if (std::ranges::all_of(extra, [&](const TestCase* test) { return asked.contains(test->name); })) {
        finding.cause =
            "the adapter turns a filter into a list of names, and a name selects every test that has it";
    } else {
        finding.step = step::engine_run;
    }
    return finding;
}

void no_widening(const AdapterRun& run, Verdicts& verdicts) {
    constexpr std::string_view code = rule::no_widening;
    if (run.filters.initial && run.explored_everything() && !run.prefiltered()) return;
    const auto extra = cases_where(run, [](const TestCase& test) { return test.ran() && !test.found; });
    if (run.integrity.whole_tree && !extra.empty()) {
        const std::string_view what =
            run.scenario.entry == Entry::tests ? "you did not select" : "your filter excludes";
        const auto message = verdicts.so_many(extra, fmt::format("test that {} was executed", what),
                                              fmt::format("tests that {} were executed", what));
        verdicts.broken(widening(run, code, message, extra), extra);
    } else if (!run.end.before_engine() && !(run.results_known() && run.integrity.whole_tree)) {
        verdicts.lacks_evidence(code);
    }
}

void input_respected(const AdapterRun& run, Verdicts& verdicts) {
    constexpr std::string_view code = rule::input_respected;
    // Up to 3.17 there is no record of the input but Explore's answer, which no-widening has covered.
    if (run.scenario.entry != Entry::tests || run.bare_dump() || run.end.before_engine()) return;
    const auto extra = cases_where(run, ran_unasked);
    if (extra.empty()) {
        if (!run.results_known() || !run.integrity.whole_input) verdicts.lacks_evidence(code);
        return;
    }
    Finding finding = widening(run, code,
                               verdicts.so_many(extra, "test that you did not select was executed",
                                                "tests that you did not select were executed"),
                               extra);
    const auto selected_as_method = [](const TestCase& test) {
        return test.request && test.request->full_name != test.name;
    };
    if (finding.cause.empty() && run.count(selected_as_method) > 0) {
        finding.cause =
            "UseParentFQNForParametrizedTests selects a case by its method's name, which runs all of the "
            "method's cases";
        finding.step = step::run_tests;
    }
    finding.follows = verdicts.first_broken({rule::no_widening});
    verdicts.broken(std::move(finding), extra);
}

/// Where the adapter translates the string, Explore applies it, and no-widening is this invariant.
void filter_string_used(const AdapterRun& run, Verdicts& verdicts) {
    constexpr std::string_view code = rule::filter_string_used;
    // The list in a bare dump is the engine's own, and says nothing of what the filter string meant.
    if (run.end.before_engine() || run.bare_dump()) return;
    const bool unapplied = run.scenario.is("S");
    const bool evaluated =
        std::ranges::all_of(run.tests, [](const TestCase& test) { return test.asked.has_value(); });
    if (unapplied && !evaluated && !run.dump->is_prediction()) {
        return verdicts.undetermined(code,
                                     "the filter that the caller gave, if any: in design mode the adapter "
                                     "neither applies nor logs it");
    }
    if (!unapplied && run.scenario.reader != Reader::vstest) return;
    const auto& converted = run.filters.converted;
    if (const auto extra = cases_where(run, ran_unasked); !extra.empty()) {
        const auto message = verdicts.so_many(extra, "test that your filter excludes was executed",
                                              "tests that your filter excludes were executed");
        Finding finding = widening(run, code, message, extra);
        if (unapplied) {
            finding.cause = "in design mode, a run by assemblies never applies its filter string";
            finding.step = step::run_tests;
        }
        finding.follows = verdicts.first_broken({rule::no_widening});
        verdicts.broken(std::move(finding), extra);
    } else if (!evaluated && converted && converted->is(FilterShape::Kind::none)) {
        verdicts.undetermined(code,
                              "the tests that the filter matches, which the adapter dropped before it logged "
                              "them: run again with a higher AssemblySelectLimit");
    } else if (!run.results_known()) {
        verdicts.lacks_evidence(code);
    }
}

void no_match_no_run(const AdapterRun& run, Verdicts& verdicts) {
    constexpr std::string_view code = rule::no_match_no_run;
    if (!run.integrity.whole_tree || run.dump->tree.cases() > 0) return;
    if (const auto extra = cases_where(run, &TestCase::ran); !extra.empty()) {
        Finding finding = widening(run, code,
                                   "the filter matches no test, and yet " +
                                       verdicts.so_many(extra, "test was executed", "tests were executed"),
                                   extra);
        finding.follows = verdicts.first_broken({rule::no_widening});
        verdicts.broken(std::move(finding), extra);
    } else if (!run.results_known()) {
        verdicts.lacks_evidence(code);
    }
}

void input_found(const AdapterRun& run, Verdicts& verdicts) {
    constexpr std::string_view code = rule::input_found;
    if (run.scenario.entry != Entry::tests) return;
    if (!run.integrity.whole_tree || run.dump->record->requested.empty()) {
        if (run.bare_dump()) {
            verdicts.undetermined(code, "the list of selected tests, which adapters log from 4.0");
        } else if (!run.end.before_engine()) {
            verdicts.lacks_evidence(code);
        }
        return;
    }
    const auto lost = cases_where(run, [](const TestCase& test) { return test.request && !test.found; });
    if (lost.empty() || run.end.how == Ending::failed_to_load) return;
    Finding finding{
        .code = std::string(code),
        .severity = Severity::warning,
        .message = counted(lost.size(), "selected test was not found", "selected tests were not found"),
        .cause =
            "the assembly has no test of that name now: the selection is from an older build, or the name "
            "changes from run to run",
        .step = std::string(step::explore)};
    const auto escaped = [](const TestCase* test) { return contains(test->name, "\\u"); };
    if (const Stated* load = run.dump->record->facts.find(group::package, "LOAD")) {
        const auto in_generic_class = [](const TestCase* test) {
            return contains(test->name.substr(0, test->name.find('(')), ">.");
        };
        finding.cause =
            std::ranges::all_of(lost, in_generic_class)
                ? "PreFilter loads a class by its name, and before NUnit 4.5 misses a generic one"
                : "PreFilter loads a test by its method's name, and so misses one with a name of its own";
        finding.cause += "; or the selection is from an older build";
        finding.evidence.push_back(
            run.dump->at(load->line, "the package has a LOAD list, which PreFilter makes"));
    } else if (std::ranges::all_of(lost, escaped)) {
        finding.cause =
            "the adapter knows a control character in a name only as \\uXXXX text, which selects nothing; or "
            "the selection is from an older build";
    }
    verdicts.broken(std::move(finding), lost);
}

void names_unique(const AdapterRun& run, Verdicts& verdicts) {
    const auto is_list = [](const auto& filter) { return filter && filter->is(FilterShape::Kind::list); };
    if (!is_list(run.filters.initial) && !is_list(run.filters.final)) return;
    struct Uses {
        std::size_t cases = 0;
        std::size_t requests = 0;
        bool asked = false;
    };
    const auto in_run = [](const TestCase& test) { return test.found || test.finish; };
    std::unordered_map<std::string_view, Uses> uses;
    for (const TestCase* test : cases_where(run, in_run)) {
        ++uses[test->name].cases;
        uses[test->name].asked |= test->asked == true;
    }
    for (const Observation& request : run.dump->record->requested) ++uses[request.full_name].requests;
    const auto twins = cases_where(run, [&](const TestCase& test) {
        return in_run(test) && uses[test.name].cases > 1 && uses[test.name].asked;
    });
    if (twins.empty()) return;
    const bool surprise = std::ranges::any_of(twins, [&](const TestCase* test) {
        const Uses& use = uses[test->name];
        return test->asked == false || (use.requests > 0 && use.requests < use.cases);
    });
    verdicts.broken(
        {.code = rule::names_unique,
         .severity = surprise ? Severity::warning : Severity::note,
         .message = fmt::format("{} share a full name with another", counted(twins.size(), "test")),
         .cause = "the adapter selects by name, so none of them can run without the other. Give each a name "
                  "of its own"},
        twins);
}

}  // namespace

void check_selection(const AdapterRun& run, Verdicts& verdicts) {
    no_widening(run, verdicts);
    input_respected(run, verdicts);
    filter_string_used(run, verdicts);
    no_match_no_run(run, verdicts);
    input_found(run, verdicts);
    names_unique(run, verdicts);
}

}  // namespace testtape::nunit
