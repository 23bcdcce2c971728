#include "analyzers/python/analyzer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "analyzers/declared/analyzer.hpp"
#include "analyzers/python/troubles.hpp"
#include "analyzers/run/suites.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/slices.hpp"
#include "schemas/python.hpp"
#include "schemas/run.hpp"

namespace testtape::python {
namespace {

struct Sighting {
    const Trouble* trouble = nullptr;
    std::string_view name;

    auto operator<=>(const Sighting&) const = default;
};

/// The name in what is said, which is empty for a sign without one; nothing if the sign is not there.
std::optional<std::string_view> name_in(std::string_view said, std::string_view sign) {
    const std::string_view head = before(sign, "{}");
    const std::string_view tail = after(sign, "{}");
    const std::size_t end = said.find(tail.size() > head.size() ? tail : head);
    if (end == npos) return std::nullopt;
    if (head == sign) return "";
    const std::size_t start = tail.size() > head.size() ? said.substr(0, end).rfind(head) : end;
    const std::string_view line = start == npos ? "" : before(said.substr(start + head.size()), "\n");
    if (line.empty() || !contains(line, tail)) return std::nullopt;
    return tail.empty() ? line : before(line, tail);
}

Sighting sighting_in(std::string_view said, std::span<const Trouble> troubles) {
    for (const Trouble& trouble : troubles) {
        if (const auto name = name_in(said, trouble.sign)) return {&trouble, *name};
    }
    return {};
}

/// Of the plugins that have these options, or this setting, mark or fixture.
std::vector<std::string_view> packages_with(std::string_view names) {
    std::vector<std::string_view> packages;
    for (; !names.empty(); names = after(names, " ")) {
        const std::string_view name = before(before(names, " "), "=");
        for (const auto& [package, all] : plugins) {
            for (std::string_view rest = all; !rest.empty(); rest = after(rest, " ")) {
                const std::string_view own = before(rest, " ");
                const bool fits = own.ends_with('*') ? name.starts_with(before(own, "*")) : name == own;
                if (fits && std::ranges::count(packages, package) == 0) packages.push_back(package);
            }
        }
    }
    return packages;
}

Finding finding_of(const Sighting& seen, std::string_view cause) {
    std::string words;
    for (std::string_view rest = seen.name; !rest.empty(); rest = after(rest, ", "))
        words += (words.empty() ? "" : " ") + typable(before(rest, ", "));
    const auto filled = [&](std::string_view text) {
        return replaced(replaced(text, "{1}", words), "{0}", seen.name);
    };
    Finding finding{.code = seen.trouble->rule,
                    .severity = seen.trouble->severity,
                    .message = filled(seen.trouble->message),
                    .cause = std::string(cause),
                    .step = "Explore",
                    .fixes = {{.text = filled(seen.trouble->fix)}}};
    const bool may_be_plugins = contains(seen.trouble->fix, "plugin") ||
                                contains(seen.trouble->fix, "markers") ||
                                seen.trouble->sign.starts_with("fixture");
    const auto packages = may_be_plugins && !contains(cause, "The project defines")
                              ? packages_with(seen.name)
                              : std::vector<std::string_view>();
    if (packages.empty()) return finding;
    finding.severity = std::max(finding.severity, Severity::warning);
    finding.fixes.front().text =
        fmt::format("install the plugin that has it: python -m pip install {}", fmt::join(packages, " "));
    return finding;
}

/// `tests/test_pay.py` for `tests/test_pay.py cannot be collected: ...`; else empty.
std::string_view path_in(std::string_view gist) {
    return contains(before(gist, ": "), " cannot be ") ? before(gist, " cannot be ") : "";
}

void explain_error(std::string_view said, Finding& finding) {
    // A traceback may quote anything. The plugin's last line says where the project has what is missing.
    const std::string_view gist = before(said, "\n\n");
    const std::string_view last_line = said.substr(said.rfind('\n') + 1);
    const std::string telling = fmt::format("{}\n{}", before(gist, ", at "), last_line);
    const std::string_view path = path_in(gist);
    if (!path.empty()) finding.tests.emplace_back(path);
    const Sighting seen = sighting_in(telling, load_troubles);
    if (seen.trouble == nullptr) {
        if (!path.empty()) finding.message = "a file of the tests cannot be loaded";
        return;
    }
    Finding better = finding_of(seen, gist);
    finding.message = std::move(better.message);
    finding.fixes = std::move(better.fixes);
}

/// Errors that say the same of several files become one.
void explain_errors(const Record& suite, Diagnosis& diagnosis) {
    std::map<std::string_view, std::string_view> by_gist;
    for (const Message& said : suite.messages) {
        if (said.topic == run::topic::error) by_gist.emplace(before(said.text, "\n\n"), said.text);
    }
    std::vector<Finding> findings;
    std::map<std::string_view, std::size_t> by_error;
    for (Finding& finding : diagnosis.findings) {
        if (const auto said = by_gist.find(finding.cause);
            finding.code == rule::suite_loads && said != by_gist.end()) {
            const std::string_view path = path_in(said->first);
            const std::string_view error =
                path.empty() ? said->first : before(after(said->first, ": "), ", at ");
            if (const auto [first, is_new] = by_error.emplace(error, findings.size()); !is_new) {
                if (!path.empty()) findings[first->second].tests.emplace_back(path);
                continue;
            }
            explain_error(said->second, finding);
        }
        findings.push_back(std::move(finding));
    }
    // The cause names the first file, so only several need a list.
    for (const auto& [error, place] : by_error) {
        if (findings[place].tests.size() == 1) findings[place].tests.clear();
    }
    diagnosis.findings = std::move(findings);
}

/// A test of a test tool may quote any message, and a call that fails inside a test is not that of the test.
Sighting sighting_of(const TestCase& test) {
    const std::string_view said = before(trim(test.message()), "\n");
    if (!test.report || said.empty() || starts_ignoring_case(said, "assert")) return {};
    Sighting seen = sighting_in(said, result_troubles);
    if (seen.trouble == nullptr || !seen.trouble->sign.starts_with("TypeError")) return seen;
    const std::string_view function = seen.name.substr(seen.name.rfind('.') + 1);
    return before(test.name, "[").ends_with(function) && function.starts_with("test") ? Sighting{seen.trouble}
                                                                                      : Sighting();
}

void explain_results(Diagnosis& diagnosis) {
    std::vector<Finding> findings;
    std::map<Sighting, std::size_t> places;
    for (const TestCase& test : diagnosis.run.tests) {
        const Sighting seen = test.outcome != Outcome::passed ? sighting_of(test) : Sighting();
        if (seen.trouble == nullptr) continue;
        const auto [place, is_new] = places.emplace(seen, findings.size());
        const std::string_view said = trim(test.message());
        if (is_new)
            findings.push_back(finding_of(seen, contains(said, "\nThe project")
                                                    ? replaced(said, "\n", ". ")
                                                    : std::string(before(said, "\n"))));
        Finding& finding = findings[place->second];
        finding.tests.push_back(test.name);
        if (test.failed()) finding.severity = Severity::warning;
    }
    for (Finding& finding : findings) {
        finding.message = fmt::format("{} {}", counted(finding.tests.size(), "test"), finding.message);
        finding.step = "EngineRun";
        diagnosis.findings.push_back(std::move(finding));
    }
}

/// A warning about what a test file only imports, or about a coroutine that is no test, is not about the
/// tests.
bool is_about_tests(const Sighting& seen, std::string_view said) {
    if (seen.trouble->rule.code == rule::test_runnable.code)
        return seen.name.substr(seen.name.rfind('.') + 1).starts_with("test");
    const std::string_view from = before(before(after(said, "(from: "), ")"), "::");
    return from.empty() || file_name(before(said, ".py:")) == before(file_name(from), ".py") ||
           said.starts_with("<string>");
}

void explain_warnings(const Record& suite, Diagnosis& diagnosis) {
    constexpr std::size_t most_skips = 3;
    std::size_t skips =
        std::ranges::count(diagnosis.run.tests, Outcome::skipped, &TestCase::outcome) > 0 ? most_skips : 0;
    std::set<std::string> told;
    for (const Message& said : suite.messages) {
        std::string_view text = said.text;
        if (said.topic != run::topic::warning) continue;
        if (skip(text, "SKIPPED [") && skips++ < most_skips)
            diagnosis.story.push_back(
                {"", "skipped", fmt::format("{} at {}", before(text, "]"), after(text, "] "))});
        const Sighting seen = sighting_in(text, warning_troubles);
        if (seen.trouble == nullptr || !is_about_tests(seen, text)) continue;
        Finding finding = finding_of(seen, before(before(text, "\n"), " - is this a typo"));
        // Of a kind that is only noted, the first stands for all.
        if (!told.insert(finding.severity == Severity::note ? std::string(seen.trouble->sign)
                                                            : finding.message)
                 .second)
            continue;
        if (said.line != 0) finding.evidence.push_back(suite.at(said.line, "the framework warns"));
        const bool explains = finding.code == rule::declared_found && diagnosis.run.tests.empty();
        declared::add_cause(std::move(finding), {explains ? rule::tests_ran.code : ""}, diagnosis);
    }
}

/// Where console text shows no cause, a recording would.
void offer_recording(const Record& suite, Diagnosis& diagnosis) {
    const std::string command = run::fact_of(suite, run::fact::command_line);
    for (Finding& finding : diagnosis.findings) {
        const bool lacks_cause =
            finding.code == rule::tests_ran || (finding.code == rule::run_complete && finding.cause.empty());
        if (!lacks_cause || !finding.follows.empty()) continue;
        finding.fixes.push_back({.text = fmt::format("to see the cause, run  testtape record -o run.tape -- "
                                                     "{}  and then  testtape explain run.tape",
                                                     !command.empty() ? command
                                                     : diagnosis.run.provider == "django"
                                                         ? "python manage.py test"
                                                         : "python -m " + diagnosis.run.provider)});
    }
}

void amend_runs(const std::shared_ptr<const Store>& /*store*/, Report& report) {
    for (Diagnosis& diagnosis : report.runs) {
        const Record* suite = diagnosis.run.records.empty() ? nullptr : diagnosis.run.records.front();
        if (suite == nullptr || suite->provider != run::provider_id ||
            run::fact_of(*suite, run::fact::platform) != platform)
            continue;
        explain_errors(*suite, diagnosis);
        explain_results(diagnosis);
        explain_warnings(*suite, diagnosis);
        if (run::is_excerpt(*suite)) offer_recording(*suite, diagnosis);
        std::ranges::stable_sort(diagnosis.findings, std::greater(), &Finding::severity);
    }
}

}  // namespace

Analyzer make_analyzer() { return {{}, amend_runs}; }

}  // namespace testtape::python
