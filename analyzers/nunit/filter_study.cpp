#include "analyzers/nunit/filter_study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/contracts/error.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/filters/translation.hpp"
#include "replay/nunit/filters/where.hpp"
#include "replay/nunit/model/filter_writer.hpp"

namespace testtape::nunit {
namespace {

using Term = vstest::FilterString::Term;

std::string in_words(const vstest::Condition& condition) {
    const std::string_view verb = condition.substring ? (condition.negated ? "does not contain" : "contains")
                                                      : (condition.negated ? "is not" : "is");
    return fmt::format("{} {} {}", condition.property, verb, condition.value);
}

std::size_t matches_of(const NodeSet& hits, bool negated, const Tree& tree) {
    return negated ? tree.cases() - size_of(hits) : size_of(hits);
}

void add_rows(const Term& term, std::size_t depth, const Readings& readings, const Tree* tree,
              FilterReport& report) {
    FilterReport::Row& row = report.parse.emplace_back(FilterReport::Row{.depth = depth});
    if (term.kind != Term::Kind::condition) {
        row.text = term.kind == Term::Kind::all ? "all of" : "any of";
        for (const Term& operand : term.operands) add_rows(operand, depth + 1, readings, tree, report);
        return;
    }
    const auto& [condition, xml, by_vstest, by_nunit] = readings.clauses[term.condition];
    row.text = in_words(condition);
    if (tree == nullptr) return;
    row.matches = {
        matches_of(by_vstest, condition.negated, *tree),
        by_nunit.empty() ? std::nullopt : std::optional(matches_of(by_nunit, condition.negated, *tree))};
}

void add_rows(const Expression& expression, std::size_t depth, const Request& request, const Tree* tree,
              FilterReport& report) {
    FilterReport::Row& row = report.parse.emplace_back(FilterReport::Row{.depth = depth});
    if (expression.kind != Expression::Kind::clause) {
        row.text = expression.kind == Expression::Kind::negation ? "not"
                   : expression.kind == Expression::Kind::all    ? "all of"
                                                                 : "any of";
        for (const Expression& operand : expression.operands)
            add_rows(operand, depth + 1, request, tree, report);
        return;
    }
    const bool property = expression.element == "prop";
    row.text = fmt::format("{}{} {} {}", property ? "the property " : "",
                           property ? expression.property : expression.element,
                           expression.regex ? "matches" : "is", expression.value);
    try {
        if (tree != nullptr)
            row.matches = {
                size_of(matched_by_nunit(Filter::of(expression, report.text), request.framework, *tree))};
    } catch (const FrameworkException& error) {
        report.remarks.push_back({Severity::error, expression.source, error.what()});
    } catch (const Unpredictable& doubt) {
        report.remarks.push_back(
            {Severity::note, expression.source, fmt::format("undetermined: needs {}", doubt.what())});
    }
}

Tree tree_of(const std::vector<std::string>& full_names) {
    Tree tree;
    tree.add({.id = "assembly", .suite = true, .type = "Assembly", .state = RunState::runnable}, 0);
    for (const std::string& name : full_names)
        tree.add({.id = name,
                  .parent_id = "assembly",
                  .name = name,
                  .full_name = name,
                  .state = RunState::runnable},
                 0);
    return tree;
}

/// `Where` can name any test, and Legacy hands it to NUnit as it is.
std::string other_way(const NodeSet& wanted, Request request, const Tree& tree) {
    const std::string limit = std::to_string(size_of(wanted));
    const std::string more = size_of(wanted) > request.settings.select_limit()
                                 ? fmt::format(" {}={}", setting::select_limit, limit)
                                 : "";
    if (!more.empty()) request.settings.values.set(setting::select_limit, limit);
    request.settings.values.set(setting::discovery_method, "Legacy");
    request.filter = plain_filter(wanted, tree);
    if (runs_exactly(wanted, request, tree)) {
        return fmt::format(". This works: --filter {} -- NUnit.DiscoveryMethod=Legacy{}",
                           typable(*request.filter), more);
    }
    std::vector<std::string> clauses;
    for (const Node& node : tree.nodes()) {
        if (!wanted[tree.index_of(node)]) continue;
        const bool plain = node.full_name().find(' ') == std::string::npos;
        clauses.push_back(
            fmt::format("test {} {}", plain ? "==" : "=~",
                        quoted_for_where(plain ? std::string(node.full_name())
                                               : fmt::format("^{}$", as_pattern(node.full_name())))));
    }
    const std::string where = fmt::to_string(fmt::join(clauses, " || "));
    request.filter.reset();
    request.settings.values.set(setting::where, where);
    if (!runs_exactly(wanted, request, tree)) return {};
    return fmt::format(". This works, with no --filter: -- NUnit.DiscoveryMethod=Legacy {}",
                       typable("NUnit.Where=" + where));
}

std::string why_none(const NodeSet& wanted, const Request& request, const Tree& tree) {
    const auto count = [&](const auto& holds) {
        return std::ranges::count_if(
            tree.nodes(), [&](const Node& node) { return wanted[tree.index_of(node)] && holds(node); });
    };
    const auto explicit_ones = count([](const Node& node) { return node.is_explicit; });
    if (tree.assembly()->state != RunState::runnable)
        return "the adapter runs nothing in an assembly that is marked Explicit or Ignore";
    if (explicit_ones > 0 && request.explicit_mode() == ExplicitMode::none)
        return "ExplicitMode=None keeps explicit tests from running";
    if (explicit_ones > 0 && count([](const Node& node) { return !node.is_explicit; }) > 0) {
        return "the adapter leaves explicit tests out when ordinary ones match too";
    }
    if (request.settings.is(setting::use_nunit_filter, "false") &&
        request.adapter->has(Trait::checks_every_filter)) {
        return "with UseNUnitFilter=false, any filter that matches a test runs them all";
    }
    if (explicit_ones > 0)
        return "with this adapter and these settings, a filter never runs an explicit test";
    return "the adapter's parser cannot read a filter that tells them from the other tests";
}

NodeSet nodes_named(const std::vector<std::string>& full_names, const Tree& tree) {
    const std::unordered_set<std::string_view> names(full_names.begin(), full_names.end());
    NodeSet wanted(tree.nodes().size());
    for (const Node& node : tree.nodes())
        wanted[tree.index_of(node)] = !node.suite && names.contains(node.full_name());
    return wanted;
}

/// Parts of a name stand for it only if the tree has all of its rivals.
std::string written(const NodeSet& wanted, const Request& request, const Tree& tree, bool whole_tree) {
    auto filter = whole_tree ? write_filter(wanted, request, tree, Writing::for_msbuild) : std::nullopt;
    if (!filter) filter = write_filter(wanted, request, tree, Writing::by_full_names);
    if (filter) return std::move(*filter);
    throw Error(fmt::format("no filter runs exactly these tests: {}{}", why_none(wanted, request, tree),
                            other_way(wanted, request, tree)));
}

}  // namespace

FilterReport explain_filter(const std::string& filter, const Request& request, const Tree* tree) {
    const Readings readings = read_both_ways(filter, request, tree);
    FilterReport report{.text = filter,
                        .reader = "VSTest",
                        .columns = {"VSTest", "adapter"},
                        .translator = "adapter " + request.adapter->version.text()};
    for (const auto& [severity, where, text] : readings.remarks)
        report.remarks.push_back({severity, where, text});
    if (const std::string advice = msbuild_advice(filter); !advice.empty() && readings.parsed) {
        const std::size_t at = filter.find_first_of("\",;%");
        report.remarks.push_back({Severity::note, {at, at + 1}, advice});
    }
    if (readings.parsed) add_rows(readings.parsed->root(), 0, readings, tree, report);
    if (readings.translation) report.translation = readings.translation->xml;
    return report;
}

FilterReport explain_where(const std::string& where, const Request& request, const Tree* tree) {
    FilterReport report{.text = where,
                        .reader = "NUnit",
                        .columns = {"NUnit"},
                        .translator = "adapter " + request.adapter->version.text()};
    try {
        const Expression expression = parse_where(where, *request.adapter);
        report.translation = Filter::of(expression, where).xml;
        add_rows(expression, 0, request, tree, report);
    } catch (const SyntaxError& error) {
        report.remarks.push_back(
            {Severity::error, error.where, fmt::format("NUnit cannot parse this: {}", error.what())});
    }
    return report;
}

std::string filter_for(const std::vector<std::string>& full_names, const std::vector<Study>& studies) {
    std::vector<std::string> parts;
    for (const Study& study : studies) {
        const Derivation& derivation = *study.derivation;
        const NodeSet wanted = nodes_named(full_names, derivation.tree());
        if (size_of(wanted) == 0) continue;
        std::string part = written(wanted, derivation.request, derivation.tree(), derivation.known.whole);
        if (std::ranges::count(parts, part) == 0) parts.push_back(std::move(part));
    }
    std::string filter = fmt::to_string(fmt::join(parts, "|"));
    for (const Study& study : studies) {
        Request request = study.derivation->request;
        request.filter = filter;
        const Tree& tree = study.derivation->tree();
        if (!runs_exactly(nodes_named(full_names, tree), request, tree)) {
            throw Error(
                fmt::format("no one filter suits all the assemblies: {} goes wrong in {}. Name one project",
                            filter, file_name(study.run.dump->path())));
        }
    }
    return filter;
}

std::string filter_for(const std::vector<std::string>& full_names, const Request& request) {
    const Tree tree = tree_of(full_names);
    return written(nodes_named(full_names, tree), request, tree, false);
}

std::string msbuild_advice(const std::string& filter) {
    if (survives_msbuild(filter)) return {};
    return fmt::format("MSBuild drops a quote and cuts at , and ; so for dotnet test on a project, write {}",
                       typable(for_msbuild(filter)));
}

std::vector<std::string> tests_in_group(std::string_view name, const std::vector<Study>& studies) {
    std::vector<std::string> tests;
    for (const Study& study : studies) {
        const Tree& tree = study.derivation->tree();
        NodeSet inside(tree.nodes().size());
        for (const Node& node : tree.nodes()) {
            const bool below = node.parent && inside[*node.parent];
            inside[tree.index_of(node)] =
                below || (node.suite && (node.full_name() == name || node.name() == name));
            if (below && !node.suite && !node.is_explicit) tests.push_back(node.full_name());
        }
    }
    return tests;
}

}  // namespace testtape::nunit
