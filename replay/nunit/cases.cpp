#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "engine/support/text.hpp"
#include "replay/nunit/parts.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

/// A result does not show that a body ran. The framework also gives one to a test that it passes over, and to
/// each test below a set-up that failed. Before framework 4.6, the result does not tell SetUp from the body.
bool body_ran(const Finish& finish) {
    if (finish.site == "Parent" || finish.site == "SetUp") return false;
    // NUnit does not work out the type arguments of an explicit case.
    if (contains(finish.message, unbound_message) && finish.state == RunState::on_request) return false;
    if (finish.label == "Explicit" || finish.label == "Invalid") return false;
    return finish.state != RunState::ignored && finish.state != RunState::skipped &&
           finish.state != RunState::invalid;
}

/// Joins the mentions of each test: by id inside a run, and by name with the request and the listing.
class CaseTable {
public:
    explicit CaseTable(const AdapterRun& run) : run_(&run), trace_(run.trace) {}

    std::vector<Case> take() && {
        const Tree* listed = run_->listing_check.tree;
        cases_.reserve(std::max(trace_->tree.cases(), listed != nullptr ? listed->cases() : 0));
        by_id_.reserve(trace_->tree.cases());
        add_found();
        if (!run_->integrity.foreign_results) add_results();
        add_listed();
        add_requested();
        mark_asked();
        const Release* on_mtp = run_->scenario.testing_platform ? release_at(run_->adapter.newest) : nullptr;
        for (Case& test : cases_) judge(test, on_mtp);
        return std::move(cases_);
    }

private:
    using Names = std::unordered_set<std::string_view>;

    Case& with_id(const SharedText& id, const SharedText& name) {
        const auto [place, is_new] = by_id_.try_emplace(id, cases_.size());
        return is_new ? cases_.emplace_back(Case{.id = id, .name = name}) : cases_[place->second];
    }

    void add_found() {
        for (const Node& node : trace_->tree.nodes()) {
            if (node.suite) continue;
            by_id_.emplace(node.id, cases_.size());
            cases_.push_back(
                {.id = node.id, .name = node.full_name, .found = &node, .is_explicit = node.is_explicit});
        }
    }

    void add_results() {
        for (const Finish& finish : trace_->finished) {
            Case& test = with_id(finish.id, finish.full_name);
            if (test.finish == nullptr) {
                test.finish = &finish;
                if (test.found == nullptr) test.is_explicit = is_explicit(finish);
            } else if (!finish.restated) {
                test.second_finish = &finish;
            }
        }
        for (const Mention& start : trace_->started) with_id(start.id, start.full_name).start = &start;
    }

    /// For a test that Explore did not give, from the results of the suites above it.
    [[nodiscard]] bool is_explicit(const Finish& finish) const {
        constexpr int deepest = 256;  // Ids in a damaged dump can form a circle.
        const auto& suites = trace_->finished_suites;
        bool found = finish.state == RunState::on_request;
        auto suite = suites.find(finish.parent_id);
        for (int depth = 0; !found && suite != suites.end() && depth < deepest; ++depth) {
            found = suite->second.state == RunState::on_request;
            suite = suites.find(suite->second.parent_id);
        }
        return found;
    }

    void add_listed() {
        const Tree* listed = run_->listing_check.tree;
        if (listed == nullptr) return;
        std::unordered_map<std::string_view, std::size_t> unmatched(cases_.size());
        for (const Case& test : cases_) ++unmatched[test.name];
        for (const Node& node : listed->nodes()) {
            if (node.suite) continue;
            if (const auto known = unmatched.find(node.full_name);
                known != unmatched.end() && known->second > 0) {
                --known->second;
            } else {
                const SharedText id = by_id_.contains(node.id) ? SharedText() : node.id;
                cases_.push_back({.id = id, .name = node.full_name, .is_explicit = node.is_explicit});
            }
        }
    }

    /// A name selects every case that has it. Under UseParentFQNForParametrizedTests a request has its
    /// method's full name instead, which can also be the name of another method's case.
    void add_requested() {
        if (trace_->requested.empty()) return;
        Names matched = match_by_display_name();
        std::unordered_map<std::string_view, const Mention*> by_name;
        for (const Mention& request : trace_->requested) {
            if (!matched.contains(request.full_name) || !has_own_display_name(request))
                by_name.emplace(request.full_name, &request);
        }
        Names found;
        for (Case& test : cases_) {
            if (test.found != nullptr && take_request(test, by_name, test.name)) found.insert(test.name);
        }
        // Where no display name tells the cases of a method apart, the request stands for them all.
        const bool by_method = run_->settings != nullptr && run_->settings->is(setting::parent_names, "true");
        Names methods;
        for (Case& test : cases_) {
            const std::string_view method = parent_of(test);
            if (!matched.contains(method) && (by_method || !found.contains(method)) &&
                take_request(test, by_name, method))
                methods.insert(method);
        }
        for (Case& test : cases_) {
            if (test.found == nullptr && !methods.contains(test.name) &&
                take_request(test, by_name, test.name))
                found.insert(test.name);
        }
        matched.merge(found);
        matched.merge(methods);
        for (const Mention& request : trace_->requested) {
            if (matched.insert(request.full_name).second)
                cases_.push_back({.name = request.full_name, .request = &request});
        }
    }

    static bool has_own_display_name(const Mention& request) {
        return !request.full_name.ends_with(request.name);
    }

    static bool take_request(Case& test, const auto& requests, const auto& key) {
        const auto request = requests.find(key);
        if (request == requests.end()) return false;
        if (test.request == nullptr) test.request = request->second;
        return true;
    }

    [[nodiscard]] std::string_view parent_of(const Case& test) const {
        const Node* parent = test.found != nullptr ? trace_->tree.parent_of(*test.found) : nullptr;
        return parent != nullptr ? parent->full_name : std::string_view();
    }

    /// Gives the methods of which a case was matched.
    Names match_by_display_name() {
        using Key = std::pair<std::string_view, std::string_view>;
        std::map<Key, const Mention*> requests;
        for (const Mention& request : trace_->requested) {
            if (has_own_display_name(request))
                requests.emplace(Key(request.full_name, request.name), &request);
        }
        Names methods;
        for (Case& test : cases_) {
            const std::string_view method = parent_of(test);
            if (!method.empty() && (take_request(test, requests, Key(method, test.found->name)) ||
                                    take_request(test, requests, Key(method, test.name))))
                methods.insert(method);
        }
        return methods;
    }

    void mark_asked() {
        const Scenario& scenario = run_->scenario;
        if (scenario.entry == Entry::discovery || run_->integrity.wiped) return;
        if (!trace_->requested.empty()) {
            mark_each([](const Case& test) { return test.request != nullptr; }, run_->integrity.whole_input);
        } else if (scenario.reader == Reader::vstest) {
            mark_picked(run_->filters.converted ? run_->filters.converted : run_->filters.final);
        } else if (scenario.is("A")) {
            mark_each([](const Case&) { return true; }, true);
        } else if (explore_applied_request()) {
            mark_each([](const Case& test) { return test.found != nullptr; }, run_->integrity.whole_tree);
        }
    }

    /// An empty filter may hide a request: S never shows its filter string, nor a damaged dump its list.
    [[nodiscard]] bool explore_applied_request() const {
        if (const auto& initial = run_->filters.initial) return !initial->lets_everything_through();
        return run_->bare_dump() && (run_->scenario.entry == Entry::tests || run_->scenario.is("W"));
    }

    void mark_picked(const std::optional<FilterShape>& picked) {
        if (run_->end.how == Ending::nothing_to_run) {
            // VSTest is not offered the explicit tests, so one of them may be what the filter means.
            for (Case& test : cases_) test.asked = test.is_explicit ? std::nullopt : std::optional(false);
        } else if (picked && picked->is(FilterShape::Kind::list)) {
            const std::unordered_set<std::string_view> names(picked->names.begin(), picked->names.end());
            mark_each([&](const Case& test) { return names.contains(test.name); }, true);
        }
    }

    /// Where the evidence is not `whole`, it can only say yes.
    void mark_each(const auto& asked, bool whole) {
        for (Case& test : cases_) {
            if (const bool yes = asked(test); yes || whole) test.asked = yes;
        }
    }

    /// The adapter passes on only the results of tests that Explore gave it. `on_mtp` is its release, if it
    /// runs under Microsoft.Testing.Platform.
    void judge(Case& test, const Release* on_mtp) const {
        if (test.finish != nullptr) {
            test.executed = body_ran(*test.finish);
            if (test.found != nullptr || run_->integrity.whole_tree) test.reported = test.found != nullptr;
            if (on_mtp != nullptr && on_mtp->loses_result_of(test.name)) test.reported = false;
        } else if (run_->results_known()) {
            if (test.start == nullptr) test.executed = false;
            test.reported = false;
        }
    }

    const AdapterRun* run_;
    const Trace* trace_;
    std::vector<Case> cases_;
    std::unordered_map<std::string_view, std::size_t> by_id_;
};

}  // namespace

std::vector<Case> gather_cases(const AdapterRun& run) { return CaseTable(run).take(); }

}  // namespace testtape::nunit
