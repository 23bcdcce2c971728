#include "live/run/failure_feed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analyzers/run/summary.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/slices.hpp"
#include "schemas/origin.hpp"

namespace testtape {
namespace {

std::string_view payload_field(const Test& test, std::string_view name) {
    const auto found = std::ranges::find(test.payload.fields, name, &Field::name);
    return found != test.payload.fields.end() ? std::string_view(found->value) : "";
}

}  // namespace

void FailureFeed::take(const Event& event) {
    const RunId run = event.place.run;
    if (!began_) began_ = event.place.time;
    if (const auto* subject = std::get_if<Subject>(&event.body);
        subject != nullptr && subject->role == run::suite_role)
        suites_[run].path = subject->name;
    const auto suite = suites_.find(run);
    if (suite == suites_.end()) return;
    if (const auto* fact = std::get_if<Fact>(&event.body)) {
        if (fact->name == run::fact::variant) suite->second.variant = fact->value;
        if (fact->name == origin::rerun) suite->second.rerun = retyped(fact->value);
    } else if (const auto* found = std::get_if<TestFound>(&event.body)) {
        const std::string_view file = payload_field(found->test, run::field::file);
        const auto line = parse_integer(payload_field(found->test, run::field::line)).value_or(0);
        if (!file.empty())
            declarations_[key_of(found->test.id, run)] = {files_.add(file), static_cast<std::uint32_t>(line)};
    } else if (const auto* finished = std::get_if<TestFinished>(&event.body)) {
        take(event.place, *finished);
    }
}

void FailureFeed::take(const Place& place, const TestFinished& finished) {
    constexpr std::size_t most_in_full = 50;
    const auto& [test, result] = finished;
    const bool failed = result.outcome == Outcome::failed;
    if (!failed && (failing_.empty() || result.outcome != Outcome::passed)) return;
    const NameKey id = key_of(test.id, place.run);
    const NameKey row = key_of(test.full_name, id);
    const std::string_view attempt = payload_field(test, run::field::attempt);
    if (!failed && (attempt == "1" || failing_.erase(row) == 0)) return;

    const Suite& suite = suites_.at(place.run);
    failure::Account account{.name = test.full_name,
                             .verdict = failed ? "FAILED" : "PASSED",
                             .suite = suites_.size() > 1 ? run::label_of(suite.path, suite.variant) : "",
                             .duration = result.duration,
                             .message = result.message,
                             .stack = result.stack_trace,
                             .output = result.output,
                             .run_began = began_,
                             .rerun = suite.rerun};
    if (options_.may_repeat || attempt != "1") account.verdict += fmt::format(" on attempt {}:", attempt);
    if (const auto known = declarations_.find(id); known != declarations_.end())
        account.declared = {known->second.file, known->second.line};
    const NameKey message = key_of(result.message);
    const bool is_news = failed && std::exchange(failing_[row], message) != message;
    if (is_news && (++shown_ <= most_in_full || options_.look.whole))
        return options_.write(as_text(account, checkout_, options_.look) + '\n');
    options_.write(heading_of(account, options_.look) +
                   failure::laid_out(is_news ? before(trim(result.message), "\n") : "", 2, 1));
}

}  // namespace testtape
