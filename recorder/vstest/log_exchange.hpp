#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/support/text.hpp"
#include "recorder/vstest/log_record.hpp"
#include "recorder/vstest/protocol.hpp"

namespace testtape::vstest {

/// A session of a log, with a run for each assembly.
class LoggedSession {
public:
    LoggedSession(Stamper& out, std::string_view process) : out_(&out), place_(out.open_session(process)) {}

    [[nodiscard]] Stamper& out() const { return *out_; }
    [[nodiscard]] const Place& place() const { return place_; }
    [[nodiscard]] bool has_run(std::string_view assembly) const { return runs_.contains(assembly); }

    /// Adds the run if it is new.
    Place run_of(std::string_view assembly);

    /// From an executor's URI or an adapter's file name.
    void state_framework(std::string_view assembly, std::string_view adapter);

    /// The XML loses its environment variables.
    void state_settings(const Place& place, std::string_view xml, std::string_view filter);

    /// From a name such as `.NETCoreApp,Version=v8.0`.
    void state_target_framework(const Place& place, std::string_view name);

    void state_damage(std::string_view code, std::string text);

    /// The log has less than was said between runner and host.
    void state_missing_results();

private:
    struct Assembly {
        RunId run = 0;
        std::string_view framework;
    };

    Stamper* out_;
    Place place_;
    TextMap<Assembly> runs_;
};

/// One request to one host and its answers, as either side logs them.
class Exchange {
public:
    explicit Exchange(LoggedSession& session) : session_(&session) {}

    /// Whether events now hold all that the message says.
    bool take(Message& message);

    /// Gives the event to the host's run, once that is known, or to the session if the host has several.
    void state(EventBody body) { state(std::move(body), session_->out().stamp()); }
    void state(EventBody body, const Stamp& stamp);
    void state_fact(std::string_view name, std::string_view value);
    void state_notice(Severity severity, std::string_view text);

    /// The host works on this assembly.
    Place cover(std::string_view assembly);

    /// The request ended without the host's own last message.
    void abort(std::string_view reason);

    /// The host is at work. Unless the log had its request, that part is lost.
    void miss_request();

    /// No more follows: what still waits for a run goes to the session.
    void close();

    [[nodiscard]] LoggedSession& session() const { return *session_; }
    [[nodiscard]] bool requested() const { return requested_; }
    [[nodiscard]] bool ended() const { return ended_; }
    [[nodiscard]] bool aborted() const { return aborted_; }
    [[nodiscard]] bool has_assembly() const { return !runs_.empty(); }

private:
    void take_request(Message& message);
    void take_tests(Message& message);
    void take_end(Message& message);
    Place place_of(const TestCase& test);
    void end(std::string_view witness);

    LoggedSession* session_;
    std::vector<std::string> adapters_;
    std::vector<Place> runs_;
    std::vector<std::pair<EventBody, Stamp>> waiting_;
    bool requested_ = false;
    bool ended_ = false;
    bool aborted_ = false;
    bool late_ = false;  ///< The log starts after the request.
};

}  // namespace testtape::vstest
