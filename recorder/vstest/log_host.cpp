#include <string>

#include "engine/support/text.hpp"
#include "recorder/vstest/log_moments.hpp"
#include "recorder/vstest/log_process.hpp"
#include "schemas/platform.hpp"

namespace testtape::vstest {
namespace {

namespace fact = platform::fact;

std::string_view kind_of(std::string_view program) {
    if (program.starts_with("testhost")) return "host";
    return program.starts_with("datacollector") ? "collector" : "";
}

class Child final : public LoggedProcess {
public:
    Child(const Record& first, Stamper& out) : out_(&out), kind_(kind_of(first.program)), pid_(first.pid) {
        if (kind_ == "host") version_ = version_in(first).value_or("");
        open();
    }

    bool take(const Record& record) override {
        verbose_ = verbose_ || record.is_verbose();
        if (record.text.starts_with("TestExecutionRecorder.")) return take_moment(record);
        for (const std::string_view opening : {"TestRequestHandler.SendData: sending data from testhost: ",
                                               "TestRequestHandler.SendData:  sending data from testhost: ",
                                               "TestRequestHandler.OnMessageReceived: received message: ",
                                               "TestRequestHandler.ProcessRequests: received message: "}) {
            if (const auto message = record.after(opening)) return take_message(*message);
        }
        if (parent_.empty() && contains(record.text, "process started with args")) {
            parent_ = between(record.text, "[--parentprocessid, ", "]").value_or("");
            if (!parent_.empty()) out_->state_fact(session_->place(), fact::runner_pid, parent_);
        }
        return false;
    }

    void finish() override {
        if (!exchange_->ended()) moments_.state_unsent(*exchange_);
        if (exchange_->requested() && !verbose_) session_->state_missing_results();
        // A host has one assembly, even if the part of its log that names it is lost.
        if (has_moments_ && !exchange_->has_assembly()) exchange_->cover({});
        exchange_->close();
    }

    LoggedSession& session() override { return *session_; }

private:
    void open() {
        session_ = std::make_unique<LoggedSession>(*out_, kind_);
        exchange_ = std::make_unique<Exchange>(*session_);
        moments_ = {};
        const Place& place = session_->place();
        if (kind_ == "host") out_->state_fact(place, fact::host_pid, std::to_string(pid_));
        if (!parent_.empty()) out_->state_fact(place, fact::runner_pid, parent_);
        if (!version_.empty()) {
            out_->state(place, Fact{std::string(platform::group::version),
                                    std::string(platform::version::host), version_});
        }
    }

    bool take_moment(const Record& record) {
        if (!moments_.take(record, *exchange_)) return false;
        has_moments_ = true;
        exchange_->miss_request();
        return true;
    }

    bool take_message(std::string_view text) {
        Message message = decode_logged(text);
        const bool starts_work = message.is_request() || message.kind == Message::Kind::adapters;
        if (starts_work && (exchange_->ended() || (exchange_->requested() && message.is_request()))) {
            finish();
            open();
        }
        message.running.clear();  // Each had a record of its own.
        for (const TestResult& result : message.results) moments_.sent(result.of.test.full_name);
        return exchange_->take(message);
    }

    Stamper* out_;
    std::string_view kind_;
    std::int64_t pid_;
    std::string parent_;
    std::string version_;
    bool verbose_ = false;
    bool has_moments_ = false;
    std::unique_ptr<LoggedSession> session_;
    std::unique_ptr<Exchange> exchange_;
    Moments moments_;
};

}  // namespace

std::unique_ptr<LoggedProcess> make_logged_child(const Record& first, Stamper& out) {
    return std::make_unique<Child>(first, out);
}

}  // namespace testtape::vstest
