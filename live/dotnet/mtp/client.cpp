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

}  // namespace

class Exchange {
public:
    explicit Exchange(const Client& client)
        : peer_([&](std::uint16_t port) { return in_server_mode(client, port); }) {}
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;
    Exchange(Exchange&&) = delete;
    Exchange& operator=(Exchange&&) = delete;

    ~Exchange() {
        try {
            if (is_idle_) leave();
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is ended with the peer
        }
    }

    static Reply ask(const Client& client, std::string_view request, TimeLimit limit) {
        auto exchange = client.kept != nullptr ? std::move(*client.kept) : nullptr;
        if (!exchange) exchange = std::make_shared<Exchange>(client);
        Reply reply = exchange->serve(client, request, limit);
        if (client.kept != nullptr && reply.end == Reply::End::completed) *client.kept = std::move(exchange);
        return reply;
    }

private:
    Reply serve(const Client& client, std::string_view request, TimeLimit limit) {
        client_ = &client;
        peer_.allow(limit);
        peer_.stop_with(client.stop, gathering);
        const bool is_new = !std::exchange(is_idle_, false);
        reply_ = {};
        reply_.answered = !is_new;
        try {
            if (is_new) peer_.accept();
            reply_.answered = true;
            const bool is_ready = !is_new || call(initialize_request(client.name, own_process_id()));
            if (!is_ready || !call(request)) reply_.end = Reply::End::aborted;
            is_idle_ = true;
        } catch (const Peer::TimeIsUp&) {
            reply_.end = Reply::End::timed_out;
        } catch (const Peer::Gone&) {
            reply_.end = Reply::End::aborted;
            reply_.notices.push_back({Severity::error, "the test application " + peer_.last_words(reason())});
        }
        return std::move(reply_);
    }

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
        peer_.allow(exit_limit);
        peer_.send(framed(exit_notification()));
        peer_.child().wait(exit_limit);
    }

    const Client* client_ = nullptr;  ///< Of the present request.
    Peer peer_;
    Reply reply_;
    bool is_idle_ = false;  ///< It has answered, and waits for more.
};

Reply Client::discover(TimeLimit limit) const {
    return Exchange::ask(*this, discovery_request(tree_filter), limit);
}

Reply Client::run_all(TimeLimit limit) const { return Exchange::ask(*this, run_request(tree_filter), limit); }

Reply Client::run(std::span<const Node> tests, TimeLimit limit) const {
    // Some releases take an empty list for no filter.
    if (tests.empty()) return {};
    return Exchange::ask(*this, run_request(tests), limit);
}

}  // namespace testtape::mtp
