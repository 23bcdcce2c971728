#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <unordered_map>

#include "engine/support/text.hpp"
#include "recorder/vstest/log_moments.hpp"
#include "recorder/vstest/log_process.hpp"
#include "schemas/platform.hpp"

// A runner does not say which host a message is from. But it has a port for each, and the thread that handles
// a message has just logged the port.

namespace testtape::vstest {
namespace {

namespace fact = platform::fact;

struct Host {
    explicit Host(LoggedSession& session) : exchange(session) {}

    Exchange exchange;
    bool exited = false;
};

/// What a runner logs of a request before it starts a host.
struct Request {
    explicit Request(Stamper& out) : session(out, "runner") {}

    LoggedSession session;
    std::optional<Stamp> start;
    std::optional<Stamp> end;
    bool is_discovery = false;
    std::map<std::string, std::string, std::less<>> assemblies;  ///< With the target framework of each.
    std::string criteria;
    Stamp criteria_stamp;
    std::deque<Host> hosts;
    /// vstest.console.exe may run the tests of .NET Framework in its own process, and then logs no message.
    Exchange own_host{session};
    Moments moments;
    bool has_tests = false;  ///< Something shows that tests ran, be it in a host or not.
    bool in_process = false;
};

struct Thread {
    Host* host = nullptr;
    std::string exit;       ///< What it logged of the end of a host whose port is still to come.
    bool saw_exit = false;  ///< It waited for a host that hung up, and the process was gone.
};

std::string_view port_in(std::string_view text) {
    if (text.starts_with("TcpClientExtensions.")) return between(text, "localEndPoint: ", " ").value_or("");
    if (text.starts_with("SocketServer.Start:")) return between(text, "endpoint : ", " ").value_or("");
    if (!text.starts_with("SocketServer.")) return {};
    const std::string_view port = between(text, "endPoint: ", " ").value_or("");
    return port.substr(0, port.find(','));
}

class Runner final : public LoggedProcess {
public:
    Runner(const Record& first, Stamper& out)
        : out_(&out), pid_(first.pid), version_(version_in(first).value_or("")) {
        open();
    }

    bool take(const Record& record) override {
        verbose_ = verbose_ || record.is_verbose();
        if (record.text.starts_with("Multicast")) return false;  // Most of a log.
        if (const std::string_view port = port_in(record.text); !port.empty()) {
            take_port(record, port);
            return false;
        }
        if (const auto message = message_in(record)) return take_message(record, *message);
        if (take_own_work(record)) return true;
        take_request_step(record);
        take_trouble(record);
        return false;
    }

    void finish() override {
        for (Request& request : requests_) close(request);
    }

    LoggedSession& session() override { return requests_.back().session; }

private:
    static std::optional<std::string_view> message_in(const Record& record) {
        for (const std::string_view opening : {
                 "TestRequestSender.OnExecutionMessageReceived: Received message: ",
                 "TestRequestSender.OnDiscoveryMessageReceived: Received message: ",
                 "TestRequestSender.InitializeExecution: Sending initialize execution with message: ",
                 "TestRequestSender.InitializeDiscovery: Sending initialize discovery with message: ",
                 "TestRequestSender.StartTestRun: Sending test run with message: ",
                 "TestRequestSender.DiscoverTests: Sending discover tests with message: ",
             }) {
            if (const auto text = record.after(opening)) return text;
        }
        return std::nullopt;
    }

    void open() {
        const Place& place = requests_.emplace_back(*out_).session.place();
        out_->state_fact(place, fact::runner_pid, std::to_string(pid_));
        if (version_.empty()) return;
        out_->state(place, Fact{std::string(platform::group::version),
                                std::string(platform::version::platform), version_});
    }

    Host& add_host() { return requests_.back().hosts.emplace_back(session()); }

    Host& host_of(const Record& record) {
        Host*& host = threads_[record.thread].host;
        if (host == nullptr) {
            auto& hosts = requests_.back().hosts;
            host = hosts.size() == 1 ? &hosts.front() : &add_host();
        }
        return *host;
    }

    void take_port(const Record& record, std::string_view port) {
        auto found = ports_.find(port);
        if (found == ports_.end()) found = ports_.emplace(port, nullptr).first;
        Host*& host = found->second;
        if (host == nullptr || record.text.starts_with("SocketServer.Start:")) {
            host = &add_host();
        } else if (!unplaced_.empty() && contains(record.text, "NotifyDataAvailable") &&
                   (host->exchange.ended() || !host->exchange.requested())) {
            host = unplaced_.front();
            unplaced_.pop_front();
        }
        Thread& thread = threads_[record.thread];
        thread.host = host;
        if (!thread.exit.empty()) state_exit(*host, std::exchange(thread.exit, {}));
    }

    bool take_message(const Record& record, std::string_view text) {
        Message message = decode_logged(text);
        Host* host = &host_of(record);
        if (message.is_request() && (host->exchange.requested() || host->exchange.ended())) {
            // A host that was started earlier gets it. Its answer will show which.
            host = unplaced_.emplace_back(&add_host());
        }
        return host->exchange.take(message);
    }

    /// Whether the record is of a test's start or end.
    bool take_own_work(const Record& record) {
        Request& request = requests_.back();
        if (record.text.starts_with("TestExecutionRecorder.") &&
            request.moments.take(record, request.own_host)) {
            request.has_tests = true;
            return true;
        }
        if (record.text == "TestRunRequest:SendTestRunStatsChange: Starting.") request.has_tests = true;
        if (record.text.starts_with("TestEngine.ShouldRunInNoIsolation: running test in process"))
            request.in_process = true;
        if (!request.in_process) return false;
        if (const auto failure =
                record.after("InProcessProxyexecutionManager.StartTestRun: Failed to start test run: ")) {
            request.own_host.abort(*failure);
        } else if (const auto flags = record.after("TestRunRequest:TestRunComplete: Starting. ")) {
            if (contains(*flags, "IsCanceled:True"))
                request.own_host.state(Cancellation{"TestRunComplete", "IsCanceled"});
            if (contains(*flags, "IsAborted:True")) request.own_host.abort("IsAborted");
        }
        return false;
    }

    /// The runner's log is then that of a host: it has the names of the tests, and not what they came to.
    void close_own_host(Request& request) {
        LoggedSession& session = request.session;
        if (request.assemblies.size() <= 1 && (request.has_tests || request.own_host.ended()))
            request.own_host.cover(request.assemblies.empty() ? "" : request.assemblies.begin()->first);
        request.moments.state_unsent(request.own_host);
        request.own_host.close();
        if (request.is_discovery && request.in_process)
            session.state_damage(platform::damage::unreadable,
                                 "the runner listed the tests itself, and logged none of them");
        if (!request.has_tests) return;
        if (request.assemblies.empty()) request.own_host.state_fact(fact::process, "host");
        for (const auto& [assembly, framework] : request.assemblies)
            out_->state_fact(session.run_of(assembly), fact::process, "host");
    }

    void take_request_step(const Record& record) {
        const std::string_view text = record.text;
        const bool is_discovery = text == "TestRequestManager.DiscoverTests: Discovery tests started.";
        if (is_discovery || text == "TestRequestManager.RunTests: run tests started.") {
            if (requests_.back().start || !requests_.back().hosts.empty()) open();
            requests_.back().start = record.stamp;
            requests_.back().is_discovery = is_discovery;
        } else if (text == "TestRequestManager.DiscoverTests: Discovery tests completed." ||
                   text == "TestRequestManager.RunTests: run tests completed.") {
            // An IDE may send its next request before this is logged.
            const auto open = std::ranges::find_if(requests_, [](const Request& one) { return !one.end; });
            if (open != requests_.end()) open->end = record.stamp;
        } else if (text.starts_with("AssemblyMetadataProvider.GetFrame")) {
            if (const auto path = between(text, "' for source: '", "\n"); path && path->ends_with('\'')) {
                requests_.back().assemblies.emplace(path->substr(0, path->size() - 1),
                                                    between(text, "framework:'", "'").value_or(""));
            }
        } else if (const auto criteria =
                       record.after("TestRunRequest.ExecuteAsync: Starting run with settings:")) {
            requests_.back().criteria = *criteria;
            requests_.back().criteria_stamp = record.stamp;
        } else if (text.starts_with("DesignModeClient")) {
            serves_ide_ = true;
        } else if (const auto code = record.after("Executor.Execute: Exiting with exit code of ")) {
            // The code says nothing of the runs of an IDE, or of a runner that only merges attachments.
            if (!serves_ide_ && !merges_) out_->state_fact(session().place(), fact::exit_code, *code);
        } else if (contains(text.substr(0, text.find('\n')), "ArtifactProcessingMode.PostProcess")) {
            merges_ = true;
            out_->state_fact(session().place(), fact::request, "attachments");
        }
    }

    void take_trouble(const Record& record) {
        if (const auto exit = record.after("TestHostManagerCallbacks.ExitCallBack: Testhost processId: ")) {
            take_exit(record, *exit);
        } else if (record.text ==
                   "TestRequestSender.GetAbortErrorMessage: Received test host error message.") {
            threads_[record.thread].saw_exit = true;
        } else if (const auto reason = abort_reason_in(record)) {
            Exchange& exchange = host_of(record).exchange;
            if (std::exchange(threads_[record.thread].saw_exit, false))
                exchange.state_fact(fact::crashed, *reason);
            exchange.state_notice(Severity::error, *reason);
            exchange.abort(*reason);
        } else if (record.text.starts_with("DataCollectionRequestSender.")) {
            const auto start = record.text.find("(DataCollection.SendMessage)");
            if (start != std::string_view::npos) take_message(record, record.text.substr(start));
        } else if (record.text.starts_with("TestRunRequest.OnTestSessionTimeout:") ||
                   record.text.starts_with("TestRequestSender.SendTestRunCancel: Sending") ||
                   record.text.starts_with("TestRequestSender.SendTestRunAbort: Sending")) {
            const auto colon = record.text.find(": ");
            for (Host& host : requests_.back().hosts) {
                if (host.exchange.ended()) continue;
                host.exchange.state(Cancellation{std::string(record.text.substr(0, colon)),
                                                 std::string(record.text.substr(colon + 2))});
            }
        } else if (const auto failure = failure_in(record)) {
            Exchange whole(session());
            whole.state_notice(Severity::error, *failure);
            whole.state_fact(fact::aborted, *failure);
            whole.close();
        }
    }

    static std::optional<std::string_view> abort_reason_in(const Record& record) {
        for (const std::string_view opening : {
                 "TestRequestSender: Aborting test run because ",
                 "TestRequestSender.OnDiscoveryAbort: Aborting test discovery because ",
                 "ProxyExecutionManager.StartTestRun: Failed to start test run: ",
                 "ProxyDiscoveryManager.DiscoverTests: Failed to discover tests: ",
             }) {
            if (const auto reason = record.after(opening)) return reason;
        }
        return std::nullopt;
    }

    static std::optional<std::string_view> failure_in(const Record& record) {
        const auto failure = record.after("ExecuteArgumentProcessor: failed to execute argument process: ");
        return failure ? failure : record.after("TestRequestManager.RunTests: failed to run tests: ");
    }

    void take_exit(const Record& record, std::string_view text) {
        auto& hosts = requests_.back().hosts;
        if (hosts.size() == 1 && !hosts.front().exited && requests_.size() == 1) {
            state_exit(hosts.front(), text);
        } else {
            threads_[record.thread].exit = text;
        }
    }

    /// `PID exited with exitcode: CODE error: '...'`
    static void state_exit(Host& host, std::string_view text) {
        host.exited = true;
        host.exchange.state_fact(fact::host_pid, text.substr(0, text.find(' ')));
        // A host that has done its work is killed if it takes 100 ms to exit, which is no fault of the run.
        const auto code = between(text, "exitcode: ", " ");
        if (code && contains(text, " error: ") &&
            (code == "0" || !host.exchange.ended() || host.exchange.aborted())) {
            host.exchange.state_fact(fact::host_exit_code, *code);
        }
    }

    /// States what the request's own records say, where no message to a host said it better.
    void close(Request& request) {
        LoggedSession& session = request.session;
        const bool asked =
            std::ranges::any_of(request.hosts, [](const Host& host) { return host.exchange.requested(); });
        if (request.start) out_->move_to(*request.start);
        for (const auto& [assembly, framework] : request.assemblies) {
            if (!session.has_run(assembly))
                session.state_target_framework(session.run_of(assembly), framework);
        }
        for (Host& host : request.hosts) {
            if (request.assemblies.size() == 1) host.exchange.cover(request.assemblies.begin()->first);
            if (!request.start && host.exchange.ended()) host.exchange.miss_request();
            host.exchange.close();
        }
        if (request.hosts.empty()) close_own_host(request);
        if (asked || !request.start) return;

        const Place& place = session.place();
        out_->state(place, Step{std::string(platform::run_step), Edge::begin, "TestRequestManager", {}});
        if (request.is_discovery) out_->state_fact(place, fact::request, "discovery");
        if (!verbose_) session.state_missing_results();
        if (!request.criteria.empty()) {
            out_->move_to(request.criteria_stamp);
            const std::string_view criteria = request.criteria;
            const auto xml = criteria.find("Settingsxml=");
            session.state_settings(
                place, xml == std::string_view::npos ? "" : criteria.substr(xml + 12),
                between(criteria, ",TestCaseFilter=", ",TestExecutorLauncher=").value_or(""));
        }
        if (request.end) {
            out_->state(place, Step{std::string(platform::run_step), Edge::end, "TestRequestManager", {}},
                        *request.end);
        }
    }

    Stamper* out_;
    std::int64_t pid_;
    std::string version_;
    bool verbose_ = false;
    bool serves_ide_ = false;
    bool merges_ = false;
    std::deque<Request> requests_;
    TextMap<Host*> ports_;
    std::unordered_map<std::int64_t, Thread> threads_;
    std::deque<Host*> unplaced_;  ///< With a request, and no port yet.
};

}  // namespace

std::unique_ptr<LoggedProcess> make_logged_runner(const Record& first, Stamper& out) {
    return std::make_unique<Runner>(first, out);
}

}  // namespace testtape::vstest
