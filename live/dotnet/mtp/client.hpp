#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "live/dotnet/vstest/client.hpp"
#include "live/os/child.hpp"
#include "recorder/mtp/node.hpp"

namespace testtape::mtp {

/// The only client that gets DesignMode unless the settings say otherwise.
inline constexpr std::string_view visual_studio = "Microsoft Visual Studio Testing Platform Client";

/// An application that leaves before it has answered has aborted, whatever its exit code.
struct Reply : vstest::Answer {
    std::vector<Node> nodes;  ///< Every update, in order.
};

/// A process, and the connection to it. The process is dismissed with the object.
class Exchange;

/// Drives a test application in server mode, as an IDE does. Each request has a process of its own, which is
/// gone when the call returns, unless it is `kept`. A call throws Interrupted, or Error if the application
/// breaks the protocol.
struct Client {
    CommandLine application;  ///< The client adds the switches for server mode.
    std::string name = "testtape";
    std::string settings;     ///< The XML of a runsettings file, if any. NUnit and MSTest read it.
    std::string tree_filter;  ///< As for --treenode-filter, which server mode does not read.
    std::function<void(const Node&)> on_update;  ///< Optional. Called as each update arrives.
    std::stop_token stop;                        ///< Optional. A stop ends the request as a time-out does.
    /// Optional. A process there serves the request, and one that has completed a request is left there.
    std::shared_ptr<Exchange>* kept = nullptr;

    [[nodiscard]] Reply discover(TimeLimit limit) const;
    [[nodiscard]] Reply run_all(TimeLimit limit) const;

    /// `tests` come from a discovery.
    [[nodiscard]] Reply run(std::span<const Node> tests, TimeLimit limit) const;
};

}  // namespace testtape::mtp
