#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "live/os/child.hpp"
#include "recorder/vstest/protocol.hpp"

namespace testtape::vstest {

/// How a request to a test platform ended, and what the platform had to say.
struct Answer {
    enum class End : std::uint8_t { completed, aborted, timed_out };

    End end = End::completed;
    bool answered = true;  ///< False if its process ended before it had connected.
    std::vector<Notice> notices;

    /// The texts of the notices of this severity.
    [[nodiscard]] std::vector<std::string> said(Severity severity) const;

    /// The first errors, or else the first warnings, on one line.
    [[nodiscard]] std::string complaint() const;
};

/// All that came in answer to one request, even if it did not end well.
struct Reply : Answer {
    std::vector<TestCase> tests;
    std::vector<TestResult> results;
};

/// Drives one vstest.console in design mode, as an IDE does: one request at a time, from one thread at a
/// time. Each call throws Interrupted, or Error if the runner exits or breaks the protocol. After that, or a
/// time-out, the runner and its test hosts are ended, and the next request starts a new one.
class Client {
public:
    /// `runner` starts vstest.console. The client adds the switches for design mode.
    explicit Client(CommandLine runner);

    /// Takes the runner's place, and drives one test host, which `host` starts. A host that exits has
    /// aborted.
    Client(CommandLine host, std::vector<std::filesystem::path> adapters);

    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    Client(Client&&) = delete;
    Client& operator=(Client&&) = delete;
    ~Client();

    // `settings` is the XML of a runsettings file. The runner sets DesignMode unless they state it.

    Reply discover(std::span<const std::filesystem::path> sources, std::string_view settings,
                   TimeLimit limit);

    Reply run_sources(std::span<const std::filesystem::path> sources,
                      const std::optional<std::string>& filter, std::string_view settings, TimeLimit limit);

    /// `tests` come from one discovery.
    Reply run_tests(std::span<const TestCase> tests, std::string_view settings, TimeLimit limit);

    /// Lets the runner go, and gives what it has printed; nothing unless its last request was completed.
    std::string finish();

    std::stop_token stop;  ///< Optional. A stop ends a request as a time-out does.
    /// Optional. Called as each message arrives. What it takes out of one is not in the reply.
    std::function<void(Message&)> on_message;
    std::function<void(const Child&)> on_wait;  ///< Optional. Called again and again during a request.
    bool prompt = true;                         ///< See Form.

private:
    class Runner;

    template <class Request>
    Reply ask(const Request& request, Message::Kind last, TimeLimit limit);

    CommandLine command_;
    Addressee addressee_ = Addressee::runner;
    std::vector<std::filesystem::path> adapters_;
    std::unique_ptr<Runner> runner_;
};

struct Picked {
    std::vector<TestCase> tests;       ///< In the order of discovery. Equal names are all picked.
    std::vector<std::string> unknown;  ///< The names that no test has.
};

Picked pick_by_name(std::vector<TestCase> tests, std::span<const std::string> full_names);

}  // namespace testtape::vstest
