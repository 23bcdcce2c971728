#include "analyzers/run/explainer.hpp"

#include <fmt/format.h>

#include "analyzers/diagnosis.hpp"
#include "analyzers/run/suites.hpp"
#include "engine/support/text.hpp"
#include "schemas/followed_run.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

void tell_result(const TestCase& test, TestStory& story) {
    const Observation result = *test.report;
    const std::string_view said = trim(result.message);
    const bool is_ours = result.label == label::timeout || result.label == label::crash ||
                         result.label == label::framework_error;
    std::string text = fmt::format("its outcome is {}", name_of(result.outcome));
    if (is_ours || result.label == label::withheld || (result.outcome == Outcome::not_run && !said.empty())) {
        story.reason = text = said;
    } else if (story.executed != true || result.outcome == Outcome::skipped) {
        story.reason = text =
            fmt::format("{}{}{}", result.outcome == Outcome::skipped ? "it was skipped" : text,
                        said.empty() ? "" : ": ", said);
    } else if (test.attempts > 1) {
        story.reason = text =
            fmt::format("{} on attempt {}{}", text, test.attempts, test.is_flaky() ? ", so it is flaky" : "");
    }
    story.stages.push_back({"run", story.executed, std::move(text)});
}

/// For a test that was asked for, and has no result.
std::string why_no_result(const TestCase& test, const Record& suite) {
    if (is_listing(suite)) return "the command only listed the tests";
    const auto& cancellation = suite.session->cancellation;
    const auto early = early_end_of(suite);
    const std::string cause = early ? ": " + early->cause : cancellation ? ": " + cancellation->text : "";
    if (test.start) return "the run ended while it was running" + cause;
    if (test.executed) return "the run ended before it" + cause;
    if (!reports_late(suite)) return "the recording stops before any word of it" + cause;
    return fmt::format(
        "the run ended without a word of it{}. Its parallel workers tell of a test only when its class has "
        "ended; a run in one process would settle it",
        cause);
}

void tell_test(const Record& suite, const TestCase& test, TestStory& story) {
    if (!test.found) return;
    story.reason = test.left_out();
    if (auto filter = filter_of(suite)) story.stages.push_back({"asked for", {}, std::move(*filter)});
    story.stages.push_back({"selection", test.asked, test.asked == true ? "it is asked for" : story.reason});
    if (test.report) return tell_result(test, story);
    if (test.asked == false) return;
    story.reason = why_no_result(test, suite);
    story.stages.push_back({"run", story.executed, story.reason});
}

class RunExplainer final : public Explainer {
public:
    explicit RunExplainer(const Record& suite) : suite_(&suite) {}

    [[nodiscard]] Narrator narrator() const override {
        return std::bind_front(tell_test, std::cref(*suite_));
    }

    [[nodiscard]] std::vector<RunStage> stages() const override {
        if (is_excerpt(*suite_)) return {};
        RunStage asked{.step = "Explore", .what = "the tests that were asked for"};
        for (const Observation& test : suite_->found) {
            if (!test.suite && test.fields[field::left_out].empty()) asked.names.push_back(test.full_name);
        }
        asked.shown = counted(asked.names.size(), "test");
        return {std::move(asked)};
    }

    [[nodiscard]] std::vector<RunCondition> conditions() const override {
        const auto or_else = [&](std::string_view name, const char* otherwise) {
            return suite_->fact(name) != nullptr ? fact_of(*suite_, name) : otherwise;
        };
        return {{factor::filter, "filter", filter_of(*suite_).value_or("none")},
                {factor::filter, "paths", or_else(fact::scope, "all")},
                {factor::filter, "shard", or_else(fact::shard, "none")}};
    }

    [[nodiscard]] std::vector<Cause> causes(const Explainer& /*b*/, const CommonName& /*in_a*/,
                                            const CommonName& /*in_b*/) const override {
        return {};
    }

private:
    const Record* suite_;
};

}  // namespace

std::shared_ptr<const Explainer> make_explainer(const Record& suite) {
    return std::make_shared<RunExplainer>(suite);
}

}  // namespace testtape::run
