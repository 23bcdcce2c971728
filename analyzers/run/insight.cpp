#include "analyzers/run/insight.hpp"

#include <fmt/format.h>

#include "analyzers/diagnosis.hpp"
#include "analyzers/run/early_end.hpp"
#include "schemas/followed_run.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

/// A framework also gives a result to a test that it passes over, and to each test below a set-up that
/// failed.
std::optional<bool> body_ran(const Entry* entry, const Result& result) {
    if (result.label == label::withheld || result.message.starts_with("OneTimeSetUp:")) return false;
    if (entry != nullptr && entry->test.state > RunState::on_request) return false;
    if (result.outcome == Outcome::not_run || result.label == label::setup ||
        result.label == label::passed_over)
        return false;
    if (result.label == label::expected_failure || result.label == label::skipped_inside) return true;
    if (result.label == label::framework_error || result.label == label::crash)
        return entry != nullptr && entry->started ? std::optional(true) : std::nullopt;
    if (result.outcome == Outcome::passed || result.outcome == Outcome::failed) return true;
    return std::nullopt;
}

TestCase case_of(const Entry* entry, const Row& row) {
    const Result& result = row.result;
    return {.id = entry != nullptr ? entry->test.id : "",
            .name = row.name,
            .outcome = result.outcome,
            .asked = entry != nullptr && entry->is_asked(),
            .executed = body_ran(entry, result),
            .reported = result.label != label::unreached,
            .on_request = entry != nullptr && entry->test.state == RunState::on_request,
            .duration = result.duration,
            .message = result.message.empty() ? result.reason : result.message};
}

TestCase without_result(const Entry& entry, const SuiteLedger& suite) {
    TestCase test{.id = entry.test.id,
                  .name = entry.test.full_name,
                  .asked = entry.is_asked(),
                  .on_request = entry.test.state == RunState::on_request,
                  .message = entry.left_out};
    // A recording that just stops may lack its last second.
    if (entry.is_asked() && (!suite.session->end || is_listing(suite))) return test;
    test.reported = false;
    if (entry.is_asked() && reports_late(suite)) return test;
    test.executed = entry.started;
    if (!entry.started) test.outcome = Outcome::not_run;
    return test;
}

void tell_result(const Row& row, TestStory& story) {
    const Result& result = row.result;
    const std::string_view said = trim(result.message.empty() ? result.reason : result.message);
    const bool is_ours = result.label == label::timeout || result.label == label::crash ||
                         result.label == label::framework_error;
    std::string text = fmt::format("its outcome is {}", name_of(result.outcome));
    if (is_ours || result.label == label::withheld || (result.outcome == Outcome::not_run && !said.empty())) {
        story.reason = text = said;
    } else if (story.executed != true || result.outcome == Outcome::skipped) {
        story.reason = text =
            fmt::format("{}{}{}", result.outcome == Outcome::skipped ? "it was skipped" : text,
                        said.empty() ? "" : ": ", said);
    } else if (row.attempts > 1) {
        story.reason = text =
            fmt::format("{} on attempt {}{}", text, row.attempts, row.is_flaky() ? ", so it is flaky" : "");
    }
    story.stages.push_back({"run", story.executed, std::move(text)});
}

/// For a test that was asked for, and has no result.
void tell_lack(const Entry& entry, const SuiteLedger& suite, TestStory& story) {
    if (is_listing(suite)) {
        story.executed = story.reported = false;
        story.reason = "the command only listed the tests";
    } else {
        const auto& cancellation = suite.session->cancellation;
        const auto early = early_end_of(suite);
        const std::string cause = early ? ": " + early->cause : cancellation ? ": " + cancellation->text : "";
        if (entry.started) {
            story.reason = "the run ended while it was running" + cause;
        } else if (story.executed) {
            story.reason = "the run ended before it" + cause;
        } else if (reports_late(suite)) {
            story.reason = fmt::format(
                "the run ended without a word of it{}. Its parallel workers tell of a "
                "test only when its class has ended; a run in one process would settle it",
                cause);
        } else {
            story.reason = "the recording stops before any word of it" + cause;
        }
    }
    story.stages.push_back({"run", story.executed, story.reason});
}

class RunInsight final : public Insight {
public:
    RunInsight(const SuiteLedger& suite, std::shared_ptr<const LedgerFold> fold)
        : suite_(&suite), fold_(std::move(fold)) {}

    [[nodiscard]] std::vector<TestStory> stories() const override {
        std::vector<TestStory> all;
        for (const Entry& entry : suite_->entries) {
            for (const Row& row : entry.rows)
                tell_result(row, all.emplace_back(begin_story(entry, case_of(&entry, row))));
            if (!entry.rows.empty()) continue;
            TestStory& story = all.emplace_back(begin_story(entry, without_result(entry, *suite_)));
            if (entry.is_asked()) tell_lack(entry, *suite_, story);
        }
        return all;
    }

    [[nodiscard]] std::vector<RunStage> stages() const override {
        RunStage asked{.step = "Explore", .what = "the tests that were asked for"};
        for (const Entry& entry : suite_->entries) {
            if (entry.is_asked()) asked.names.push_back(entry.test.full_name);
        }
        asked.shown = counted(asked.names.size(), "test");
        return {std::move(asked)};
    }

    [[nodiscard]] std::vector<RunCondition> conditions() const override {
        return {{factor::filter, "filter", filter().value_or("none")}};
    }

    [[nodiscard]] std::vector<Cause> causes(const Insight& /*b*/, const CommonName& /*in_a*/,
                                            const CommonName& /*in_b*/) const override {
        return {};
    }

    [[nodiscard]] std::vector<KeptResult> results() const override {
        std::vector<KeptResult> all;
        const auto add = [&](const Test* test, const Row& row) {
            all.push_back({test, &row.result, row.earlier_failure ? &*row.earlier_failure : nullptr,
                           row.attempts, row.worker});
        };
        for (const Entry& entry : suite_->entries) {
            for (const Row& row : entry.rows) add(&entry.test, row);
            if (entry.rows.empty()) all.push_back({&entry.test});
        }
        for (const Row& row : suite_->strangers) add(nullptr, row);
        return all;
    }

private:
    [[nodiscard]] const std::optional<std::string>& filter() const {
        return suite_->filter ? suite_->filter : suite_->session->filter;
    }

    [[nodiscard]] TestStory begin_story(const Entry& entry, const TestCase& test) const {
        TestStory story{.name = test.name,
                        .assembly = std::string(file_name(suite_->path)),
                        .executed = test.executed,
                        .reported = test.reported,
                        .outcome = test.outcome,
                        .reason = entry.left_out};
        story.unread = entry.test.type == unread_type;
        for (const auto& [name, value] : entry.test.payload.fields) {
            if (name == field::defines) story.defines.push_back(value);
        }
        if (filter()) story.stages.push_back({"asked for", {}, *filter()});
        story.stages.push_back(
            {"selection", entry.is_asked(), entry.is_asked() ? "it is asked for" : entry.left_out});
        return story;
    }

    const SuiteLedger* suite_;
    std::shared_ptr<const LedgerFold> fold_;
};

}  // namespace

std::vector<TestCase> test_cases_of(const SuiteLedger& suite) {
    std::vector<TestCase> tests;
    tests.reserve(suite.entries.size());
    for (const Entry& entry : suite.entries) {
        for (const Row& row : entry.rows) tests.push_back(case_of(&entry, row));
        if (entry.rows.empty()) tests.push_back(without_result(entry, suite));
    }
    for (const Row& row : suite.strangers) tests.push_back(case_of(nullptr, row));
    return tests;
}

std::shared_ptr<const Insight> make_insight(const SuiteLedger& suite,
                                            std::shared_ptr<const LedgerFold> fold) {
    return std::make_shared<RunInsight>(suite, std::move(fold));
}

}  // namespace testtape::run
