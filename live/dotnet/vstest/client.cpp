#include "live/dotnet/vstest/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "live/excerpt.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/peer.hpp"

namespace testtape::vstest {
namespace {

template <class T>
void move_onto(std::vector<T>& all, std::vector<T>& more) {
    std::ranges::move(more, std::back_inserter(all));
}

CommandLine connecting_to(std::uint16_t port, CommandLine command, Addressee addressee) {
    if (addressee == Addressee::host) {
        command.arguments.insert(
            command.arguments.end(),
            {"--port", std::to_string(port), "--endpoint", fmt::format("127.0.0.1:{}", port), "--role",
             "client", "--parentprocessid", std::to_string(own_process_id()), "--telemetryoptedin", "false"});
        return command;
    }
    command.arguments.push_back(fmt::format("--parentprocessid:{}", own_process_id()));
    command.arguments.push_back(fmt::format("--port:{}", port));
    return command;
}

}  // namespace

/// The process, and the connection to it.
class Client::Runner {
public:
    explicit Runner(const Client& client)
        : client_(&client),
          peer_([&](std::uint16_t port) { return connecting_to(port, client.command_, client.addressee_); }) {
    }

    [[nodiscard]] bool is_connected() const { return protocol_.has_value(); }

    /// Each request may come from another caller, with another stop.
    void begin_request(TimeLimit limit) {
        peer_.on_wait = client_->on_wait;
        peer_.stop_with(client_->stop, 3 * wait_slice);
        peer_.allow(limit);
    }

    /// Connects, the first time, and gives the version that both sides speak.
    int protocol(Reply& reply) {
        if (protocol_) return *protocol_;
        peer_.accept();
        if (client_->addressee_ == Addressee::runner) receive_until(Message::Kind::connected, reply);
        send(version_request());
        const int offered = receive_until(Message::Kind::version, reply).protocol;
        if (offered < 0 || offered > newest_protocol) refuse();
        return protocol_.emplace(offered);
    }

    void send(std::string_view request) { peer_.send(framed(request)); }

    Message receive_until(Message::Kind last, Reply& reply) {
        for (;;) {
            Message message = receive();
            if (client_->on_message) client_->on_message(message);
            move_onto(reply.tests, message.tests);
            move_onto(reply.results, message.results);
            move_onto(reply.notices, message.notices);
            if (message.kind == Message::Kind::refusal) refuse();
            if (message.kind == last) return message;
        }
    }

    std::string last_words(const Reply& reply) {
        return client_->addressee_ == Addressee::host
                   ? "the test host " + peer_.last_words("")
                   : "the test platform " + peer_.last_words(reply.complaint());
    }

    /// Gives its output.
    std::string leave() {
        peer_.allow(Peer::grace);
        send(terminate_request());
        peer_.child().wait(Peer::grace);
        return peer_.child().output();
    }

private:
    [[noreturn]] static void refuse() {
        throw Error(fmt::format("the test platform speaks no protocol version up to {}. Try another .NET SDK",
                                newest_protocol));
    }

    Message receive() { return peer_.receive("the test platform", next_frame, decode); }

    const Client* client_;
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

Client::Client(CommandLine host, std::vector<std::filesystem::path> adapters)
    : command_(std::move(host)), addressee_(Addressee::host), adapters_(std::move(adapters)) {}

Client::~Client() { finish(); }

std::string Client::finish() try {
    const std::unique_ptr<Runner> runner = std::move(runner_);
    return runner ? runner->leave() : "";
} catch (const std::exception&) {
    return "";
}

template <class Request>
Reply Client::ask(const Request& request, Message::Kind last, TimeLimit limit) {
    // It is put back only after a complete answer, since messages do not say which request they belong to.
    std::unique_ptr<Runner> runner = runner_ ? std::move(runner_) : std::make_unique<Runner>(*this);
    runner->begin_request(limit);
    Reply reply;
    try {
        const Form form{runner->protocol(reply), addressee_, prompt};
        if (addressee_ == Addressee::host) runner->send(adapters_request(form.protocol, last, adapters_));
        runner->send(request(form));
        if (const Message end = runner->receive_until(last, reply); end.aborted || end.cancelled) {
            reply.end = Reply::End::aborted;
        } else {
            runner_ = std::move(runner);
        }
    } catch (const Peer::TimeIsUp&) {
        reply.end = Reply::End::timed_out;
    } catch (const Peer::Gone&) {
        if (addressee_ == Addressee::runner) throw Error(runner->last_words(reply));
        reply.end = Reply::End::aborted;
        reply.answered = runner->is_connected();
        reply.notices.push_back({Severity::error, runner->last_words(reply)});
    }
    return reply;
}

Reply Client::discover(std::span<const std::filesystem::path> sources, std::string_view settings,
                       TimeLimit limit) {
    return ask([&](Form form) { return discovery_request(form, sources, settings); },
               Message::Kind::discovery_end, limit);
}

Reply Client::run_sources(std::span<const std::filesystem::path> sources,
                          const std::optional<std::string>& filter, std::string_view settings,
                          TimeLimit limit) {
    return ask([&](Form form) { return run_request(form, sources, filter, settings); },
               Message::Kind::run_end, limit);
}

Reply Client::run_tests(std::span<const TestCase> tests, std::string_view settings, TimeLimit limit) {
    if (tests.empty()) return {};
    return ask([&](Form form) { return run_request(form, tests, settings); }, Message::Kind::run_end, limit);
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
