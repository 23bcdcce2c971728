#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "analyzers/failure/trail.hpp"
#include "analyzers/page/parts.hpp"
#include "analyzers/page/standing.hpp"
#include "analyzers/reports/wording.hpp"
#include "analyzers/run/summary.hpp"
#include "engine/store/result_details.hpp"
#include "engine/support/time.hpp"
#include "schemas/embedded.h"

namespace testtape::page {
namespace {

std::int64_t micros(Ticks ticks) {
    return std::chrono::duration_cast<std::chrono::microseconds>(ticks).count();
}

/// Empty if the full name ends in it.
std::string_view display_name_of(const TestCase& test) {
    for (const ObservationRef seen :
         {test.report, test.host_result, test.finish, test.start, test.found, test.listed, test.request}) {
        const std::string_view name = seen ? seen.text(Observations::name).view() : "";
        if (!test.name.ends_with(name)) return name;
    }
    return {};
}

Json data_of_counts(const std::map<Outcome, std::size_t>& counts) {
    Json json = Json::object();
    for (const auto& [outcome, count] : counts) json[std::string(name_of(outcome))] = count;
    return json;
}

/// It lives until the writer has come to the run's tests.
class RunData {
public:
    RunData(const Contents& contents, std::size_t index)
        : contents_(&contents),
          index_(index),
          diagnosis_(&contents.report->runs[index]),
          standing_(*diagnosis_),
          results_(diagnosis_->run) {
        // A test that never started can have the year 1 for its start.
        for (std::size_t i = 0; i < diagnosis_->run.tests.size() && !origin_; ++i) {
            const auto start = results_.details_of(i).start;
            if (start && *start > Instant()) origin_ = std::chrono::floor<std::chrono::seconds>(*start);
        }
    }

    [[nodiscard]] Json summary() const {
        const TestRun& run = diagnosis_->run;
        const auto of_line = [](const StoryLine& line) {
            return Json{
                {"step", line.step}, {"label", line.label}, {"what", line.what}, {"result", line.result}};
        };
        const auto of_detail = [](const Detail& detail) {
            return Json{{"name", in_words(detail.name)},
                        {"value", or_null(detail.value)},
                        {"known", name_of(detail.known)}};
        };
        const auto of_open = [](const Undetermined& open) {
            return Json{{"code", open.code}, {"needs", open.needs}};
        };
        Json findings = Json::array();
        for (std::size_t i = 0; i < diagnosis_->findings.size(); ++i) findings.push_back(finding(i));
        return {{"assembly", run.assembly.empty() ? "(assembly not named)" : run.assembly},
                {"variant", run::variant_of(run)},
                {"headline", diagnosis_->headline},
                {"complete", run.complete},
                {"listing", run.is_listing()},
                {"origin", or_null(origin_, format_instant)},
                {"unnamed", data_of_counts(run::unnamed_results_of(*diagnosis_))},
                {"files", run.files},
                {"details", array_of(run.details, of_detail)},
                {"story", array_of(diagnosis_->story, of_line)},
                {"findings", std::move(findings)},
                {"undetermined", array_of(diagnosis_->undetermined, of_open)}};
    }

    void give_tests(const JsonWriter::Take& take) const {
        for (std::size_t i = 0; i < diagnosis_->run.tests.size(); ++i) take(test(i));
    }

private:
    [[nodiscard]] Json finding(std::size_t index) const {
        const Finding& finding = diagnosis_->findings[index];
        const auto of_fix = [](const Fix& fix) { return Json{{"text", fix.text}, {"proof", fix.proof}}; };
        const auto of_evidence = [](const Evidence& evidence) {
            return Json{{"file", evidence.file}, {"line", evidence.line}, {"shows", evidence.shows}};
        };
        Json tests = Json::array();
        for (const auto test : standing_.named_by(index))
            tests.push_back(test ? Json(*test) : Json(finding.tests[tests.size()]));
        return {{"code", finding.code},
                {"severity", name_of(finding.severity)},
                {"message", finding.message},
                {"cause", finding.cause},
                {"step", finding.step},
                {"follows", finding.follows},
                {"tests", std::move(tests)},
                {"evidence", array_of(finding.evidence, of_evidence)},
                {"fixes", array_of(finding.fixes, of_fix)},
                {"noFix", finding.no_fix}};
    }

    /// What is empty is left out.
    [[nodiscard]] Json test(std::size_t index) const {
        const TestCase& test = diagnosis_->run.tests[index];
        const ResultDetails details = results_.details_of(index);
        Json json = Json::object();
        // It would copy its members each time that it grows.
        json.get_ref<Json::object_t&>().reserve(8);
        const auto add = [&](const char* key, const auto& value) {
            if (!value.empty()) json[key] = value;
        };
        json["name"] = test.name.view();
        json["state"] = standing_.state_of(index);
        add("display", display_name_of(test));
        add("message", test.message());
        add("stack", details.stack_trace.view());
        add("output", details.output);
        add("worker", details.worker);
        add("attachments", details.attachments);
        if (test.has_result() && test.outcome != Outcome::not_run && test.reported == false)
            json["lost"] = true;
        if (test.first_failure) json["firstFailure"] = test.first_failure->message.view();
        if (test.failed()) add_place(test, details.stack_trace, json);
        if (const auto took = test.duration()) json["took"] = micros(*took);
        // A test that a set-up stopped has the times of that set-up, and would seem to overlap its
        // neighbours.
        if (origin_ && details.start && *details.start > Instant() && details.end &&
            details.end >= details.start && test.executed != false) {
            json["start"] = micros(*details.start - *origin_);
            json["end"] = micros(*details.end - *origin_);
        }
        const auto& steps = contents_->report->failed_steps;
        if (const auto failed = steps.find({index_, index}); failed != steps.end()) {
            const FailedStep& step = failed->second;
            json["step"] =
                fmt::format("{}:{}: {}\n{}: {}", step.file, step.line, step.text, step.status, step.message);
        }
        return json;
    }

    void add_place(const TestCase& test, std::string_view stack, Json& json) const {
        const failure::Checkout& checkout = contents_->checkout;
        const auto trail = failure::trail_of(test.name, stack, failure::declaration_of(test), checkout);
        if (const failure::Frame* first = trail.first()) {
            json["place"] = first->place();
            if (trail.at_hand) json["source"] = checkout.source_of(*first, origin_);
        }
    }

    const Contents* contents_;
    std::size_t index_;
    const Diagnosis* diagnosis_;
    Standing standing_;
    RunResults results_;
    std::optional<Instant> origin_;  ///< Of the times. It is the second in which some test began.
};

}  // namespace

Json results_part(const Contents& contents, JsonWriter& writer) {
    Json runs = Json::array();
    for (std::size_t i = 0; i < contents.report->runs.size(); ++i) {
        const auto run = std::make_shared<const RunData>(contents, i);
        runs.emplace_back(run->summary())["tests"] =
            writer.later([run](const JsonWriter::Take& take) { run->give_tests(take); });
    }
    return {{"version", schema::product_version},
            {"notices", contents.report->notices},
            {"unnamed", data_of_counts(run::summarize(*contents.report).unnamed)},
            {"runs", std::move(runs)}};
}

}  // namespace testtape::page
