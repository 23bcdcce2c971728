#include "recorder/vstest/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "recorder/process/excerpt.hpp"
#include "recorder/process/interrupt.hpp"
#include "recorder/process/peer.hpp"

namespace testtape::vstest {
namespace {

template <class T>
void move_onto(std::vector<T>& all, std::vector<T>& more) {
    std::ranges::move(more, std::back_inserter(all));
}

CommandLine in_design_mode(CommandLine command, std::uint16_t port) {
    command.arguments.push_back(fmt::format("--parentprocessid:{}", own_process_id()));
    command.arguments.push_back(fmt::format("--port:{}", port));
    return command;
}

}  // namespace

/// The process, and the connection to it.
class Client::Runner {
public:
    explicit Runner(const CommandLine& command)
        : peer_([&](std::uint16_t port) { return in_design_mode(command, port); }, 2 * message_limit) {}

    void allow(TimeLimit limit) { peer_.allow(limit); }

    /// Connects, the first time, and gives the version that both sides speak.
    int protocol(Reply& reply) {
        if (protocol_) return *protocol_;
        peer_.accept();
        receive_until(Message::Kind::connected, reply);
        send(version_request());
        const int offered = receive_until(Message::Kind::version, reply).protocol;
        if (offered < 0 || offered > newest_protocol) refuse();
        return protocol_.emplace(offered);
    }

    void send(std::string_view request) { peer_.send(framed(request)); }

    Message receive_until(Message::Kind last, Reply& reply) {
        for (;;) {
            Message message = receive();
            move_onto(reply.tests, message.tests);
            move_onto(reply.results, message.results);
            move_onto(reply.notices, message.notices);
            if (message.kind == Message::Kind::refusal) refuse();
            if (message.kind == last) return message;
        }
    }

    std::string last_words(const Reply& reply) {
        return "the test platform " + peer_.last_words(reply.complaint());
    }

    void leave() {
        allow(Peer::grace);
        send(terminate_request());
        peer_.child().wait(Peer::grace);
    }

private:
    [[noreturn]] static void refuse() {
        throw Error(fmt::format("the test platform speaks no protocol version up to {}. Try another .NET SDK",
                                newest_protocol));
    }

    Message receive() {
        try {
            const std::optional<std::string_view> text = next_frame(peer_.bytes());
            if (!text) throw Peer::Gone();
            return decode(*text);
        } catch (const Interrupted&) {
            throw;
        } catch (const Error& error) {
            throw Error(fmt::format("a message from the test platform cannot be read: {}", error.what()));
        }
    }

    std::optional<int> protocol_;
    Peer peer_;
};

std::vector<std::string> Answer::said(Severity severity) const {
    std::vector<std::string> texts;
    for (const Notice& notice : notices) {
        if (notice.severity == severity) texts.push_back(notice.text);
    }
    return texts;
}

std::string Answer::complaint() const {
    const std::string errors = excerpt(said(Severity::error));
    return errors.empty() ? excerpt(said(Severity::warning)) : errors;
}

Client::Client(CommandLine runner) : command_(std::move(runner)) {}

Client::~Client() {
    try {
        if (runner_) runner_->leave();
    } catch (const std::exception&) {
        runner_.reset();
    }
}

template <class Request>
Reply Client::ask(const Request& request, Message::Kind last, TimeLimit limit) {
    // It is put back only after a complete answer, since messages do not say which request they belong to.
    std::unique_ptr<Runner> runner = runner_ ? std::move(runner_) : std::make_unique<Runner>(command_);
    runner->allow(limit);
    Reply reply;
    try {
        runner->send(request(runner->protocol(reply)));
        if (const Message end = runner->receive_until(last, reply); end.aborted || end.cancelled) {
            reply.end = Reply::End::aborted;
        } else {
            runner_ = std::move(runner);
        }
    } catch (const Peer::TimeIsUp&) {
        reply.end = Reply::End::timed_out;
    } catch (const Peer::Gone&) {
        throw Error(runner->last_words(reply));
    }
    return reply;
}

Reply Client::discover(std::span<const std::filesystem::path> sources, std::string_view settings,
                       TimeLimit limit) {
    return ask([&](int protocol) { return discovery_request(protocol, sources, settings); },
               Message::Kind::discovery_end, limit);
}

Reply Client::run_sources(std::span<const std::filesystem::path> sources,
                          const std::optional<std::string>& filter, std::string_view settings,
                          TimeLimit limit) {
    return ask([&](int protocol) { return run_request(protocol, sources, filter, settings); },
               Message::Kind::run_end, limit);
}

Reply Client::run_tests(std::span<const TestCase> tests, std::string_view settings, TimeLimit limit) {
    if (tests.empty()) return {};
    return ask([&](int /*protocol*/) { return run_request(tests, settings); }, Message::Kind::run_end, limit);
}

Picked pick_by_name(std::vector<TestCase> tests, std::span<const std::string> full_names) {
    const std::set<std::string_view> wanted(full_names.begin(), full_names.end());
    std::set<std::string_view> unknown = wanted;
    std::erase_if(tests, [&](const TestCase& found) {
        // An adapter may give the cases of a method its name. Their own is then in the display name.
        const Test& test = found.test;
        const std::string of_case = test.full_name.substr(0, test.full_name.rfind('.') + 1) + test.name;
        const std::string& name = wanted.contains(test.full_name) ? test.full_name : of_case;
        unknown.erase(name);
        return !wanted.contains(name);
    });
    return {std::move(tests), {unknown.begin(), unknown.end()}};
}

}  // namespace testtape::vstest
