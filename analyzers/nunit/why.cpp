#include "analyzers/nunit/why.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"
#include "replay/nunit/model/intent.hpp"

namespace testtape::nunit {
namespace {

std::string described(const Node& node) {
    if (!node.parent) return "the assembly " + node.full_name;
    if (node.is_method_suite()) return "its method " + node.full_name;
    const bool name_space = node.type == "TestSuite" || node.type == "SetUpFixture";
    return fmt::format("its {} {}", name_space ? "namespace" : "fixture", node.full_name);
}

std::string in_words(const std::vector<ClauseVerdict>& verdicts, const Node& test) {
    constexpr std::size_t most_told = 4;
    std::vector<std::string> parts;
    for (const auto& [clause, matched, negated, is_list] : verdicts) {
        if (parts.size() == most_told) {
            parts.push_back(
                fmt::format("and so on for {}", counted(verdicts.size() - most_told, "more clause")));
            break;
        }
        const std::string through =
            matched != nullptr && matched != &test ? ", through " + described(*matched) : "";
        const bool passes = (matched != nullptr) != negated;
        if (is_list) {
            parts.push_back(
                fmt::format("it is {}in {}{}", matched != nullptr ? "" : "not ", clause, through));
        } else if (negated) {
            parts.push_back(passes ? fmt::format("{} does not exclude it", clause)
                                   : fmt::format("{} excludes it{}", clause, through));
        } else {
            parts.push_back(passes ? fmt::format("{} matches it{}", clause, through)
                                   : fmt::format("{} does not match it", clause));
        }
    }
    return fmt::to_string(fmt::join(parts, "; "));
}

std::string_view words_for(Fate fate) {
    if (fate == Fate::ignored) return "is marked Ignore";
    if (fate == Fate::unbound)
        return "is an explicit case of a generic method, whose type arguments NUnit never works out";
    return fate == Fate::skipped ? "does not apply here" : "cannot run as it is written";
}

/// Follows one test through a prediction, up to the stage that settles it.
class Follower {
public:
    Follower(const Derivation& derivation, const Node& test, TestStory& story)
        : derivation_(&derivation),
          prediction_(&derivation.prediction),
          request_(&derivation.request),
          test_(&test),
          index_(derivation.tree().index_of(test)),
          story_(&story) {}

    void follow() const {
        tell_request();
        if (!prediction_->found) return stopped("filter");
        tell_ignored_where();
        if (!prediction_->loaded[index_])
            return settle("loading", false,
                          "PreFilter loads tests by the names of their methods, and does not load this one");
        tell_explore();
        const Node& assembly = *derivation_->tree().assembly();
        if (assembly.state != RunState::runnable)
            return settle("adapter", false,
                          "the assembly is marked Explicit or Ignore, or did not load, so the adapter runs "
                          "nothing in it");
        if (prediction_->converted && prediction_->converted->xml != prediction_->initial->xml) tell_vstest();
        if (!prediction_->final) return stopped("adapter");
        tell_rewrite();
        if (prediction_->stop) return stopped("engine");
        tell_engine();
    }

private:
    void tell(std::string stage, std::optional<bool> passed, std::string text) const {
        story_->stages.push_back({std::move(stage), passed, std::move(text)});
    }

    /// The first stage that turns the test away is the reason, unless a later one lets it back in.
    void settle(std::string stage, bool passed, std::string text) const {
        if (!passed && story_->reason.empty()) story_->reason = text;
        tell(std::move(stage), passed, std::move(text));
    }

    void stopped(std::string stage) const {
        if (prediction_->stop) settle(std::move(stage), false, prediction_->stop->reason);
    }

    [[nodiscard]] Evaluator evaluator_of(const Filter& filter) const {
        return Evaluator(filter, derivation_->tree(), prediction_->loaded, request_->framework,
                         request_->numbers);
    }

    void tell_request() const {
        const auto filter = request_->filter_string();
        const Stated* where = request_->settings.where();
        if (request_->selected) {
            const bool selected =
                std::ranges::find(*request_->selected, test_->full_name) != request_->selected->end();
            tell("asked for", selected,
                 fmt::format("it is {}among the {}", selected ? "" : "not ",
                             counted(request_->selected->size(), "selected test")));
        } else if (filter) {
            tell("asked for", {},
                 *filter + (prediction_->filter_string || prediction_->stop
                                ? ""
                                : " (which the adapter never applies in design mode)"));
        } else {
            tell("asked for", {},
                 where != nullptr                            ? "Where: " + where->text
                 : request_->initial_xml || request_->picked ? "a filter that the dump does not show"
                                                             : "all tests");
        }
    }

    void tell_ignored_where() const {
        const Stated* where = request_->settings.where();
        const bool translated =
            prediction_->filter_string && !prediction_->initial->is_none() &&
            (!prediction_->converted || prediction_->converted->xml == prediction_->initial->xml);
        if (where != nullptr && (request_->by_tests() || translated))
            tell("Where", {}, where->text + " is ignored beside a filter or a selection");
    }

    void tell_explore() const {
        const bool found = prediction_->finds(index_);
        if (prediction_->initial->is_none()) {
            return tell("Explore", true,
                        request_->by_tests()
                            ? "no filter is left of the selection: " + prediction_->rewrite_reason
                            : "there is no filter at this stage");
        }
        std::string text = in_words(evaluator_of(*prediction_->initial).reasons(index_), *test_);
        if (prediction_->misread) text += " (NUnit 4.0 and 4.1 misread the nesting of this filter)";
        if (const auto& filter = prediction_->filter_string) text += other_reading(*filter, found);
        settle("Explore", found, std::move(text));
    }

    /// Says so if VSTest would decide otherwise on this test.
    [[nodiscard]] std::string other_reading(const std::string& filter, bool found) const {
        const Readings readings = read_both_ways(filter, *request_, &derivation_->tree());
        if (!readings.parsed) return {};
        const bool by_vstest = readings.parsed->matches(
            [&](std::size_t clause) -> bool { return readings.clauses[clause].by_vstest[index_]; });
        for (const Remark& remark : readings.remarks) {
            const bool on_property = std::ranges::any_of(readings.clauses, [&](const ClauseReadings& c) {
                return c.condition.property_text == remark.where;
            });
            if (remark.severity > Severity::note && (by_vstest != found || (on_property && !found)))
                return fmt::format(" ({})", remark.text);
        }
        return {};
    }

    void tell_vstest() const {
        const auto& filter = prediction_->filter_string;
        if (!filter || !prediction_->finds(index_)) return;
        const Readings readings = read_both_ways(*filter, *request_, &derivation_->tree());
        const auto hit = [&](std::size_t clause) -> bool {
            return readings.clauses[clause].by_vstest[index_];
        };
        const bool matches = readings.parsed->matches(hit);
        std::vector<ClauseVerdict> verdicts;
        for (std::size_t i = 0; i < readings.clauses.size(); ++i) {
            const vstest::Condition& condition = readings.clauses[i].condition;
            if ((hit(i) != condition.negated) == matches)
                verdicts.push_back(
                    {std::string(condition.whole.in(*filter)), hit(i) ? test_ : nullptr, condition.negated});
        }
        const bool picked =
            matches &&
            (!test_->is_explicit || contains(prediction_->converted->xml,
                                             Expression{.element = "test", .value = test_->full_name}.xml()));
        settle("VSTest", picked,
               in_words(verdicts, *test_) +
                   (picked == matches ? "" : ", but it is explicit, and so is not picked here"));
    }

    void tell_rewrite() const {
        const Filter& final = *prediction_->final;
        const Filter& before = prediction_->converted ? *prediction_->converted : *prediction_->initial;
        const std::string& reason = prediction_->rewrite_reason;
        const bool listed = final.sources.empty() && final.xml != before.xml;
        if (!evaluator_of(final).filters()) {
            if (!prediction_->initial->is_none() || prediction_->converted)
                tell("adapter", true, "the adapter drops the filter, so every test is selected: " + reason);
        } else if (listed) {
            const bool in = evaluator_of(final).passes(index_);
            const bool found = prediction_->finds(index_);
            if (in && !found)
                return tell(
                    "adapter", true,
                    "the adapter turns the filter into names, and a test that matched has the same name");
            if (in || !found)
                return tell("adapter", in,
                            fmt::format("the adapter turns the filter into a list of names, {} this one{}{}",
                                        in ? "with" : "without", in && !reason.empty() ? ": " : "",
                                        in ? reason : ""));
            settle("adapter", false,
                   test_->is_explicit ? "it is explicit, and the adapter leaves those out when ordinary "
                                        "tests match too, or under ExplicitMode=None"
                                      : "the adapter turns the filter into names, and the name that it has "
                                        "for this test selects nothing");
        } else if (final.xml != before.xml && test_->is_explicit && prediction_->finds(index_)) {
            settle("adapter", false, reason);
        }
    }

    void tell_engine() const {
        const auto [fate, decided_by] = prediction_->verdicts[index_];
        if (fate == Fate::left_out) return;
        const Node& decider = derivation_->tree().nodes()[decided_by];
        const std::string who = &decider == test_ ? "it" : described(decider);
        const std::string note =
            decider.skip_reason.empty() ? "" : fmt::format(" ({})", trim(decider.skip_reason));
        if (fate == Fate::runs) {
            story_->reason.clear();
            tell("engine", true,
                 test_->is_explicit ? "it is explicit, and the filter asks for it directly, so it runs"
                                    : "it runs");
        } else if (fate == Fate::not_asked_by_name) {
            settle("engine", false,
                   fmt::format("{} is marked Explicit{}, and the filter does not ask for it directly", who,
                               note));
        } else {
            settle("engine", false, fmt::format("{} {}{}", who, words_for(fate), note));
        }
        const bool found = prediction_->finds(index_);
        if (found && request_->testing_platform && request_->adapter->loses_result_of(test_->full_name))
            return tell("report", false,
                        "its result is lost, since the platform of this adapter cannot read the name of a "
                        "fixture that has arguments and no namespace");
        tell("report", found,
             found ? "its result is reported"
                   : "its result is thrown away, since the adapter reports only what it first matched");
    }

    const Derivation* derivation_;
    const Prediction* prediction_;
    const Request* request_;
    const Node* test_;
    std::size_t index_;
    TestStory* story_;
};

/// Equal names are paired in the order in which they come.
const Node* node_for(const Case& test, std::size_t twin, const Tree& tree) {
    const Node* nth = nullptr;
    for (const Node& node : tree.nodes()) {
        if (node.suite || node.full_name != test.name) continue;
        if (node.id == test.id) return &node;
        if (twin-- == 0) nth = &node;
    }
    return nth;
}

std::string why_not_followed(const Study& study, const Case& test) {
    const AdapterRun& run = study.run;
    if (!study.derivation) return "the run cannot be replayed: " + obstacle_to_replay(run);
    if (!study.derivation->holds())
        return study.derivation->divergence ? "the run differs from the model; see testtape replay"
                                            : "it needs " + study.derivation->prediction.stop->reason;
    if (test.finish == nullptr && study.derivation->known.whole)
        return "the assembly has no test of this name";
    return "the dump does not describe this test. Add the D_ dump, or name the project";
}

std::string why_cut_short(const AdapterRun& run) {
    const bool on_error =
        run.end.how == Ending::stopped && run.settings != nullptr && run.settings->stop_on_error();
    return on_error ? "StopOnError ended the run at its first failure"
                    : "it was due to run, but the run broke off";
}

TestStory story_of(const Study& study, const Case& test, std::size_t twin) {
    const AdapterRun& run = study.run;
    TestStory story{.name = std::string(test.name),
                    .assembly = std::string(file_name(run.trace->path())),
                    .predicted = study.predicted != nullptr,
                    .executed = test.executed,
                    .reported = test.reported};
    if (test.finish != nullptr && !test.finish->status.empty()) story.outcome = test.finish->outcome;
    const bool holds = study.derivation && study.derivation->holds();
    const Node* node = holds ? node_for(test, twin, study.derivation->tree()) : nullptr;
    if (node == nullptr) {
        story.reason = why_not_followed(study, test);
        return story;
    }
    try {
        Follower(*study.derivation, *node, story).follow();
    } catch (const Unpredictable& doubt) {
        story.stages.push_back({"undetermined", {}, fmt::format("needs {}", doubt.what())});
    }
    // No tree shows a set-up that fails, or a crash.
    if (study.derivation->prediction.runs(study.derivation->tree().index_of(*node)) &&
        test.executed != true) {
        story.stages.resize(story.stages.size() - 2);
        story.reason = test.finish != nullptr
                           ? fmt::format("a set-up stopped it: {}", trim(test.finish->message))
                           : why_cut_short(run);
        story.stages.push_back({"engine", test.executed, story.reason});
    }
    if (story.executed == true && test.asked == false)
        story.reason =
            "you did not ask for it" + (run.rewrite.reason.empty() ? "" : ", but " + run.rewrite.reason);
    return story;
}

}  // namespace

std::vector<std::string_view> test_names(const Study& study) {
    std::vector<std::string_view> names;
    names.reserve(study.run.cases.size());
    for (const Case& test : study.run.cases) names.push_back(test.name);
    return names;
}

std::vector<TestStory> why(std::string_view full_name, const Study& study) {
    std::vector<TestStory> stories;
    for (const Case& test : study.run.cases) {
        if (test.name == full_name) stories.push_back(story_of(study, test, stories.size()));
    }
    return stories;
}

}  // namespace testtape::nunit
