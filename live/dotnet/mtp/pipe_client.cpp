#include "live/dotnet/mtp/pipe_client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "engine/support/slices.hpp"
#include "live/excerpt.hpp"
#include "live/os/local_server.hpp"
#include "recorder/mtp/pipe_protocol.hpp"

namespace testtape::mtp {
namespace {

constexpr int exit_after_failed_test = 2;

std::string_view meaning_of_exit(int code) {
    switch (code) {
        case exit_after_failed_test: return ", for a failure that it has not reported";
        case 3: return ", since its session was aborted";
        case 4: return ", since an extension is set up wrongly";
        case 5: return ", since it does not take its options";
        case 8: return ", since no test ran";
        case 9: return ", since fewer tests ran than --minimum-expected-tests asks for";
        case 10: return ", since its framework failed outside any test";
        case 13: return ", since it stopped at --maximum-failed-tests";
        case 14: return ", since coverage is below its threshold";
        default: return "";
    }
}

/// What the processes of one application have sent.
class PipeSession {
public:
    explicit PipeSession(const std::function<void(const Node&)>& on_update) : on_update_(&on_update) {}

    std::string respond(std::string& received) {
        std::string answers;
        std::string_view rest = received;
        while (auto message = take_pipe_message(rest)) {
            answers += message->answer;
            take(*message);
        }
        received.erase(0, received.size() - rest.size());
        return answers;
    }

    /// Nothing as the exit code if it was stopped.
    vstest::Answer conclude(std::optional<int> exit_code, const std::string& output) {
        for (const auto& [uid, failures] : held_) {
            for (const Node& node : failures) pass_on(node);
        }
        if (!exit_code) return {.end = vstest::Answer::End::timed_out};
        const bool whole = began_ > 0 && ended_ == began_;
        vstest::Answer answer{whole ? vstest::Answer::End::completed : vstest::Answer::End::aborted,
                              began_ > 0};
        if (whole && (exit_code == 0 || (exit_code == exit_after_failed_test && failed_))) return answer;
        const std::string words = excerpt(lines_of(output));
        // The exit code of a crash can be any.
        const std::string_view why = began_ > ended_ ? " before it was done" : meaning_of_exit(*exit_code);
        answer.notices.push_back(
            {Severity::error, fmt::format("the test application exited with code {}{}{}{}", *exit_code, why,
                                          words.empty() ? "" : ": ", words)});
        return answer;
    }

private:
    static bool is_failure(const Node& node) {
        return node.state != state::passed && node.state != state::skipped &&
               node.state != state::in_progress;
    }

    void take(PipeMessage& message) {
        retries_ |= message.retries;
        began_ += message.kind == PipeMessage::Kind::session_start ? 1 : 0;
        ended_ += message.kind == PipeMessage::Kind::session_end ? 1 : 0;
        for (Node& node : message.nodes) {
            if (node.state == state::discovered) continue;
            if (node.state != state::in_progress && attempts_[node.uid] != began_) held_.erase(node.uid);
            if (!retries_ || !is_failure(node)) {
                pass_on(node);
                continue;
            }
            attempts_[node.uid] = began_;
            held_[node.uid].push_back(std::move(node));
        }
    }

    void pass_on(const Node& node) {
        failed_ |= is_failure(node);
        (*on_update_)(node);
    }

    const std::function<void(const Node&)>* on_update_;
    bool failed_ = false;
    bool retries_ = false;
    int began_ = 0;
    int ended_ = 0;
    std::map<std::string, std::vector<Node>> held_;  ///< Failures that a later session may supersede,
    std::map<std::string, int> attempts_;            ///< and the session of each.
};

}  // namespace

vstest::Answer run_by_pipe(CommandLine application, const std::filesystem::path& socket,
                           const std::function<void(const Node&)>& on_update, const std::stop_token& stop) {
    PipeSession session(on_update);
    LocalServer server(socket, [&](std::string& received) { return session.respond(received); });
    application.arguments.insert(application.arguments.end(),
                                 {"--server", "dotnettestcli", "--dotnet-test-pipe", server.name(),
                                  "--exit-on-process-exit", std::to_string(own_process_id())});
    Child child(application);
    std::optional<int> exit_code;
    while (!exit_code && !stop.stop_requested()) {
        server.serve(wait_slice);
        exit_code = child.poll();
    }
    return session.conclude(exit_code, child.output());
}

}  // namespace testtape::mtp
