#include "live/dotnet/run/crash_watch.hpp"

#include "engine/support/text.hpp"
#include "live/os/peer.hpp"

namespace testtape::dotnet {
namespace {

/// For a host to pass on what the process had sent before it ended.
constexpr std::chrono::seconds time_to_catch_up{5};

}  // namespace

void CrashWatch::hear(const vstest::Message& message) {
    patience_ = Deadline(time_to_catch_up);
    for (const vstest::TestResult& result : message.results) running_.erase(result.of.test.id);
    for (const vstest::TestCase& test : message.running) running_.insert(test.test.id);
    has_begun_ |= !message.results.empty() || !message.running.empty();
    // Earlier processes only describe the assembly, and list its tests.
    for (const vstest::Notice& notice : message.notices) has_begun_ |= contains(notice.text, " Starting: ");
}

bool CrashWatch::is_missed() const {
    return was_seen_ && !is_there_ && (through_runner_ ? !running_.empty() : has_begun_);
}

void CrashWatch::look(const Child& host) {
    if (!next_look_.passed()) return;
    next_look_ = Deadline(5 * wait_slice);
    is_there_ = host.has_process_of(program_);
    was_seen_ |= is_there_;
    if (is_there_) patience_ = Deadline(time_to_catch_up);
    if (is_missed() && patience_.passed()) throw Peer::TimeIsUp();
}

void CrashWatch::amend(vstest::Answer& answer) const {
    std::string reason;
    if (answer.end == vstest::Answer::End::timed_out && is_missed())
        reason = "the process in which xUnit runs the tests exited before it was done";
    for (const auto& [severity, text] : answer.notices) {
        const std::size_t words = text.find("Catastrophic failure: Test process crashed");
        if (severity == Severity::error && words != npos) reason = text.substr(words);
    }
    if (!reason.empty())
        answer = {.end = vstest::Answer::End::aborted, .notices = {{Severity::error, reason}}};
}

}  // namespace testtape::dotnet
