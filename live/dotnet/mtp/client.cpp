#include "live/dotnet/mtp/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/support/text.hpp"
#include "live/excerpt.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/peer.hpp"
#include "recorder/mtp/protocol.hpp"

namespace testtape::mtp {
namespace {

/// For an application that has answered to finish its files.
constexpr std::chrono::seconds exit_limit{10};

/// An application holds its updates back for up to 200 ms.
constexpr TimeLimit gathering{300};

CommandLine in_server_mode(const Client& client, std::uint16_t port) {
    CommandLine command = client.application;
    command.arguments.insert(command.arguments.end(),
                             {"--server", "--client-host", "127.0.0.1", "--client-port", std::to_string(port),
                              "--exit-on-process-exit", std::to_string(own_process_id())});
    // An application without runsettings, such as one of xUnit, would refuse --settings.
    if (!client.settings.empty()) {
        command.variables["TESTINGPLATFORM_EXPERIMENTAL_VSTEST_RUNSETTINGS"] = client.settings;
    }
    return command;
}

/// One process, and its one request.
class Exchange {
public:
    explicit Exchange(const Client& client)
        : client_(&client), peer_([&](std::uint16_t port) { return in_server_mode(client, port); }) {}

    Reply ask(std::string_view request, TimeLimit limit) && {
        peer_.allow(limit);
        peer_.stop_with(client_->stop, gathering);
        reply_.answered = false;
        try {
            peer_.accept();
            reply_.answered = true;
            if (!call(initialize_request(client_->name, own_process_id())) || !call(request)) {
                reply_.end = Reply::End::aborted;
            }
        } catch (const Peer::TimeIsUp&) {
            reply_.end = Reply::End::timed_out;
            return std::move(reply_);
        } catch (const Peer::Gone&) {
            reply_.end = Reply::End::aborted;
            reply_.notices.push_back({Severity::error, "the test application " + peer_.last_words(reason())});
            return std::move(reply_);
        }
        leave();
        return std::move(reply_);
    }

private:
    /// False if the application answers with an error.
    bool call(std::string_view request) {
        peer_.send(framed(request));
        for (;;) {
            Message message = receive();
            if (client_->on_update) std::ranges::for_each(message.nodes, std::ref(client_->on_update));
            std::ranges::move(message.nodes, std::back_inserter(reply_.nodes));
            std::ranges::move(message.notices, std::back_inserter(reply_.notices));
            if (message.answers) return !message.refuses;
        }
    }

    Message receive() { return peer_.receive("the test application", next_frame, decode); }

    /// Its output, without what it has also sent as notices.
    std::string reason() {
        peer_.child().wait(Peer::grace);
        std::vector<std::string> lines = lines_of(peer_.child().output());
        TextMap<bool> sent;
        for (const vstest::Notice& notice : reply_.notices) {
            for (std::string& line : lines_of(notice.text)) sent.emplace(std::move(line), true);
        }
        std::erase_if(lines, [&](const std::string& line) { return sent.contains(line); });
        return excerpt(lines);
    }

    void leave() {
        try {
            peer_.allow(exit_limit);
            peer_.send(framed(exit_notification()));
            peer_.child().wait(exit_limit);
        } catch (const Peer::Gone&) {      // NOLINT(bugprone-empty-catch): it has answered, and may go
        } catch (const Peer::TimeIsUp&) {  // NOLINT(bugprone-empty-catch): it is ended with the peer
        }
    }

    const Client* client_;
    Peer peer_;
    Reply reply_;
};

}  // namespace

Reply Client::discover(TimeLimit limit) const {
    return Exchange(*this).ask(discovery_request(tree_filter), limit);
}

Reply Client::run_all(TimeLimit limit) const { return Exchange(*this).ask(run_request(tree_filter), limit); }

Reply Client::run(std::span<const Node> tests, TimeLimit limit) const {
    // Some releases take an empty list for no filter.
    if (tests.empty()) return {};
    return Exchange(*this).ask(run_request(tests), limit);
}

}  // namespace testtape::mtp
