#include "live/python/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "schemas/run.hpp"

namespace testtape::python {

Batch::Batch(std::span<const std::string> ids, const run::Assignment& work, const run::Report& report)
    : report_(&report), native_(work.native), repeat_(work.repeat) {
    const auto add = [&](std::size_t item) {
        ids_ += ids[item] + "\n";
        tests_[ids[item]].items.push_back(item);
    };
    // A host follows the order of its list, so one request serves for all the legs.
    for (const run::Leg& leg : work.legs) std::ranges::for_each(leg, add);
    if (work.legs.empty()) std::ranges::for_each(work.items, add);
}

void Batch::take(const Start& start) {
    has_begun_ = true;
    running_.insert(start.id);
    if (const auto found = tests_.find(start.id); found != tests_.end())
        (*report_)(run::Began{found->second.next()});
}

void Batch::take(Verdict& verdict) {
    has_begun_ = true;
    if (verdict.result.label == "rerun") {
        return (*report_)(run::Said{Severity::note, fmt::format("{} failed, and pytest runs it again: {}",
                                                                verdict.id, verdict.result.message)});
    }
    running_.erase(verdict.id);
    has_failure_ |= verdict.result.outcome == Outcome::failed;
    const auto found = tests_.find(verdict.id);
    if (found == tests_.end())
        return (*report_)(run::Resulted{std::nullopt, verdict.id, std::move(verdict.result)});
    (*report_)(run::Resulted{found->second.next(), "", std::move(verdict.result)});
    ++found->second.settled;
}

void Batch::take(Failure& failure) { tell_error(std::move(failure.text)); }

void Batch::take(const NotFound& missing) {
    for (const std::string& id : missing.ids) {
        const auto found = tests_.find(id);
        if (found == tests_.end() || found->second.settled >= found->second.items.size()) continue;
        Verdict verdict{.id = id};
        verdict.result = {.outcome = Outcome::failed,
                          .label = std::string(run::label::framework_error),
                          .message =
                              "it was listed, and its host found neither it nor another case in its "
                              "place. Each process must collect the same number of tests"};
        take(verdict);
    }
}

run::Ended Batch::end(const HostEnd& host) {
    using enum run::Ended::How;
    if (!host.exit_code) return {stopped, ""};
    const std::string reason = "Python " + host.text();
    if (*host.exit_code > 128 || *host.exit_code < 0) return {crashed, reason};
    if (!end_) return {has_begun_ ? crashed : broken, reason};
    if (end_->stopped.empty()) {
        return running_.empty() ? run::Ended{completed, host.last_words} : run::Ended{crashed, reason};
    }
    // The framework's own command ends there. Otherwise one test must not cost the results of the others.
    if (end_->abrupt && has_begun_ && (!native_ || repeat_)) return {crashed, end_->stopped};
    // The scheduler fails the run for a test that was cut off.
    const bool cuts_off = std::ranges::any_of(running_, [&](const auto& id) { return tests_.contains(id); });
    has_failure_ |= cuts_off;
    if (!cuts_off && (end_->abrupt || end_->interrupted)) tell_error(end_->stopped);
    give_up_the_rest(end_->stopped);
    return {completed, end_->stopped};
}

void Batch::give_up_the_rest(const std::string& reason) {
    for (auto& [id, same] : tests_) {
        while (running_.contains(id) || same.settled < same.items.size()) {
            const Result result{.outcome = running_.erase(id) > 0 ? Outcome::other : Outcome::not_run,
                                .label = std::string(run::label::unreached),
                                .reason = reason};
            (*report_)(run::Resulted{same.next(), "", result});
            ++same.settled;
        }
    }
}

void Batch::tell_error(std::string text) {
    has_failure_ = true;
    (*report_)(run::Said{Severity::error, std::move(text), !repeat_});
}

}  // namespace testtape::python
