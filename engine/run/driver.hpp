#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <variant>

#include "engine/run/suite.hpp"

// What a framework supplies in order to be run.

namespace testtape::impact {
class Code;
}

namespace testtape::run {

/// What a host has to say. An item is an index into its suite's.
struct Found {
    Item item;  ///< Of an unlisted suite. It is to run, and has the next index.
};

struct Began {
    std::size_t item = 0;
};

struct Resulted {
    std::optional<std::size_t> item;  ///< Nothing for a test that is not in the batch.
    /// The full name, where it is not the item's. That of a row starts with the item's, and then `(` or ` (`.
    std::string row;
    Result result;
};

struct Said {
    Severity severity = Severity::note;
    std::string text;
    bool fails_run = false;  ///< Though no test has failed, as when a fixture's teardown does.
    bool ends_tests =
        false;  ///< It has no text. The host has given all its results, and keeps its own limits.
};

struct Ended {
    enum class How : std::uint8_t {
        completed,
        crashed,
        stopped,  ///< As it was told to.
        broken,   ///< It could not be started, or broke the protocol.
    };
    How how = How::completed;
    std::string reason;
};

using Report = std::function<void(std::variant<Found, Began, Resulted, Said>)>;

/// The work of one host.
struct Assignment {
    std::span<const std::size_t> items;  ///< In the suite's order. Empty for the whole of an unlisted suite.
    /// The framework runs them as its own command would: in its order, and side by side where the suite asks
    /// for that. Otherwise they run one at a time.
    bool native = false;
    /// They run only to check an earlier result. The host must leave the run's reports, such as that of
    /// coverage, as they are, and gives no verdict on the whole run.
    bool repeat = false;
    /// If any, the items as requests that one process serves in turn, so that static state lasts from each to
    /// the next. An item may be in several, and then has a result for each. None is empty, and each is in the
    /// suite's order unless its ordering is `asked`. It takes Order::in_legs.
    std::span<const Leg> legs;
    std::function<bool()>
        goes_on;  ///< If set, it is asked before each further leg whether that is still wanted.
};

/// Runs the tests of one suite.
class Driver {
public:
    Driver() = default;
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    Driver(Driver&&) = delete;
    Driver& operator=(Driver&&) = delete;
    virtual ~Driver() = default;

    /// Runs these items and no others in a new host. No process of that host is left when it returns, which
    /// it does soon after `stop`. Several threads call it at once. An Error counts as broken.
    [[nodiscard]] virtual Ended run(const Assignment& work, const Report& report,
                                    const std::stop_token& stop) const = 0;
};

struct OpenSuite {
    Suite suite;
    std::unique_ptr<Driver> driver;
    std::shared_ptr<impact::Code> code = nullptr;  ///< Null if its provider cannot describe it.
};

/// What the user has asked of a provider.
struct Order {
    std::optional<std::string> filter;  ///< In the framework's language. The provider fills Item::left_out.

    bool native = false;                             ///< Each suite is to run as its own command runs it,
    bool whole = false;                              ///< and with all its tests, so it may be unlisted.
    bool by_filter = false;                          ///< Likewise, but that it may have a filter.
    bool timed = false;                              ///< Tests have a time limit.
    bool will_run = false;                           ///< The suites are not only listed or planned.
    bool in_legs = false;                            ///< Hosts are to be given an order, as Assignment::legs.
    bool traces = false;                             ///< Hosts are to log the code that each test reaches.
    bool in_place = false;                           ///< Run the user's own files, and no copy.
    std::filesystem::path state;                     ///< A folder that stays between runs.
    std::function<void(std::string_view)> progress;  ///< Never empty,
    std::function<void(std::string_view)> warning;   ///< nor is this.
};

class Provider {
public:
    Provider() = default;
    Provider(const Provider&) = delete;
    Provider& operator=(const Provider&) = delete;
    Provider(Provider&&) = delete;
    Provider& operator=(Provider&&) = delete;
    virtual ~Provider() = default;

    [[nodiscard]] virtual bool takes(const std::string& target) const = 0;

    /// Builds the targets and lists their tests, and runs none. The provider outlives the drivers. Throws
    /// Error.
    virtual std::vector<OpenSuite> open(std::span<const std::string> targets, const Order& order) = 0;
};

}  // namespace testtape::run
