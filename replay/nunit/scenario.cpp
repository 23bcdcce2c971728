#include <algorithm>

#include "engine/support/text.hpp"
#include "replay/nunit/parts.hpp"
#include "schemas/nunit.hpp"
#include "schemas/platform.hpp"

namespace testtape::nunit {
namespace {

constexpr std::string_view ide = "Ide";
constexpr std::string_view current_nunit = "CommandLineCurrentNUnit";
constexpr std::string_view current_vstest = "CommandLineCurrentVSTest";
constexpr std::string_view legacy = "CommandLineLegacy";

Entry entry_of(const Dump& dump) {
    if (dump.is_listing()) return Entry::discovery;
    if (const Stated* by = dump.call->facts.find(group::call, "RunningBy")) {
        if (by->text == "Sources") return Entry::sources;
        if (by->text == "TestCases") return Entry::tests;
    }
    if (!dump.record->requested.empty()) return Entry::tests;
    const bool by_sources = dump.record->filter(stage::request) != nullptr ||
                            dump.call->facts.find(group::call, "RunType") != nullptr;
    return by_sources ? Entry::sources : Entry::unknown;
}

class Classifier {
public:
    explicit Classifier(const AdapterRun& run)
        : run_(&run),
          dump_(run.dump),
          run_type_(dump_->call->facts.find(group::call, "RunType")),
          command_line_filter_(dump_->record->filters.find(stage::request)),
          design_mode_(run.settings != nullptr ? run.settings->design_mode() : std::nullopt) {}

    [[nodiscard]] Scenario scenario() const {
        Scenario scenario{.entry = entry_of(*dump_),
                          .run_type = {.name = "run_type", .known = Known::inferred},
                          .execution_class = {.name = "execution_class", .known = Known::inferred},
                          .testing_platform = on_mtp() || dump_->record->facts.find(
                                                              group::model, model::platform) != nullptr};
        if (scenario.entry == Entry::discovery) return scenario;
        if (run_->bare_dump()) {
            if (scenario.entry == Entry::sources) label_before_4(scenario);
            return scenario;
        }
        if (scenario.entry == Entry::sources) label(scenario);
        if (run_->adapter.before({4})) return scenario;
        find_run_type(scenario);
        find_execution_class(scenario);
        return scenario;
    }

private:
    [[nodiscard]] bool run_type_is(std::string_view name) const {
        return run_type_ != nullptr && run_type_->text == name;
    }

    /// These dumps show neither the filter string nor `Where`. VSTest turns the first into a list after an
    /// unfiltered Explore, and the second goes to Explore as it is.
    void label_before_4(Scenario& scenario) const {
        const auto& final = run_->filters.final;
        const bool listed = final && final->is(FilterShape::Kind::list) && run_->explored_everything();
        if (listed || (run_->end.how == Ending::nothing_to_run && run_->end.step == step::check_filter)) {
            scenario.label = "B";
            scenario.reader = Reader::vstest;
        } else if (final && !final->is(FilterShape::Kind::list)) {
            scenario.label = final->lets_everything_through() ? "A" : "W";
        }
    }

    void label(Scenario& scenario) const {
        const auto& [request, initial, converted, final] = run_->filters;
        if (dump_->shape(shape::mtp_filter) != nullptr || (design_mode_ == true && on_mtp())) {
            scenario.label = "M";
            scenario.reader = Reader::nunit;
        } else if (request != nullptr && run_type_is(ide)) {
            scenario.label = "S";
        } else if (request != nullptr || converted) {
            scenario.label = "B";
            scenario.reader = translated() ? Reader::nunit : Reader::vstest;
        } else if (initial && initial->is(FilterShape::Kind::none)) {
            scenario.label = unfiltered_label();
        } else if (dump_->is_prediction() || (initial && (final || run_type_is(ide)))) {
            // A filter string would have been written by now. Only M before 6.2 has one and does not write
            // it.
            if (run_type_ != nullptr || !may_be_mtp()) {
                scenario.label = "W";
            } else if (run_->settings != nullptr && on_mtp()) {
                scenario.label = "M";
                scenario.reader = Reader::nunit;
            }
        }
    }

    /// The translation is the initial filter, and is made a second time after Explore.
    [[nodiscard]] bool translated() const {
        if (run_type_ != nullptr || run_->adapter.before({4})) return run_type_is(current_nunit);
        const auto& [request, initial, converted, final] = run_->filters;
        return initial && !initial->is(FilterShape::Kind::none) &&
               (!converted || converted->text == initial->text);
    }

    [[nodiscard]] std::optional<std::string> unfiltered_label() const {
        if (run_type_ != nullptr ? run_type_is(ide) : design_mode_ == true) return "S";
        // These two apply a filter string only after Explore.
        if ((run_type_is(legacy) || run_type_is(current_vstest)) && !run_->filters.final &&
            !dump_->is_prediction())
            return std::nullopt;
        return "A";
    }

    /// The engine's first event has the command line of the process that it runs in.
    [[nodiscard]] bool on_mtp() const {
        if (run_->adapter.before({5})) return false;
        if (run_->sources != nullptr) {
            if (const auto said = run_->sources->fact(platform::fact::platform)) return said.is("mtp");
        }
        const Stated* host = dump_->record->facts.find(group::run_start, "command-line");
        return host != nullptr && contains(host->text, " --server") && contains(host->text, " --client-port");
    }

    [[nodiscard]] bool may_be_mtp() const {
        if (run_->adapter.before({5})) return false;
        const Stated* host = dump_->record->facts.find(group::run_start, "command-line");
        const bool has_where = run_->settings != nullptr && run_->settings->where() != nullptr;
        return !has_where && (host == nullptr || !contains(host->text, "testhost"));
    }

    void find_run_type(Scenario& scenario) const {
        Detail& detail = scenario.run_type;
        if (run_type_ != nullptr) {
            detail = {detail.name, run_type_->text, Known::recorded, {dump_->at(run_type_->line, "RunType")}};
        } else if (scenario.entry == Entry::tests || scenario.is("S")) {
            detail.value = ide;
        } else if (scenario.reader == Reader::nunit) {
            detail.value = current_nunit;
        } else if (scenario.reader == Reader::vstest && run_->settings != nullptr) {
            if (run_->settings->legacy_discovery()) detail.value = legacy;
            if (!detail.value && run_->settings->is(setting::use_nunit_filter, "false"))
                detail.value = current_vstest;
        }
    }

    /// DesignMode alone picks the class. With selected tests, a dump does not show it.
    void find_execution_class(Scenario& scenario) const {
        std::optional<bool> design_mode = design_mode_;
        Detail& detail = scenario.execution_class;
        if (run_type_ != nullptr && scenario.entry == Entry::sources) {
            design_mode = run_type_is(ide);
            detail.evidence = scenario.run_type.evidence;
        } else if (command_line_filter_ != nullptr) {
            design_mode = false;
            detail.evidence = {
                dump_->at(command_line_filter_->line, "only this class logs the filter string")};
        } else if (design_mode) {
            detail.evidence = {run_->settings->evidence(setting::design_mode)};
        }
        if (design_mode) detail.value = *design_mode ? "IdeExecution" : "VsTestExecution";
    }

    const AdapterRun* run_;
    const Dump* dump_;
    const Stated* run_type_;
    const Stated* command_line_filter_;
    std::optional<bool> design_mode_;
};

}  // namespace

Scenario find_scenario(const AdapterRun& run) { return Classifier(run).scenario(); }

std::string label_of_selection(const AdapterRun& run) {
    const bool own_tree =
        run.filters.initial && run.explored_everything() && !run.prefiltered() && run.integrity.whole_tree;
    const bool unsure = std::ranges::any_of(run.tests, [](const TestCase& test) { return !test.asked; });
    if (unsure || (run.listing_check.tree == nullptr && !own_tree)) return "C/D";
    return std::ranges::all_of(run.tests, [](const TestCase& test) { return test.asked == true; }) ? "C"
                                                                                                   : "D";
}

}  // namespace testtape::nunit
