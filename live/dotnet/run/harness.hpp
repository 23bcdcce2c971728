#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/run/driver.hpp"
#include "live/dotnet/mtp/client.hpp"
#include "live/dotnet/run/launch.hpp"
#include "live/dotnet/sdk.hpp"
#include "live/dotnet/vstest/client.hpp"

namespace testtape::dotnet {

/// A host that serves several requests in turn. The first starts it, and it ends with the object.
struct KeptHost {
    std::unique_ptr<vstest::Client> client;
    std::shared_ptr<mtp::Exchange> application;
    std::filesystem::path settings;  ///< The file that the application reads anew for each request.
};

/// One test assembly on either platform. Each request has a host of its own, unless it names one to keep.
/// Several threads may ask at once.
class Harness {
public:
    struct Setup {
        Launch launch;
        std::filesystem::path assembly;  ///< In its generation.
        std::string generation;
        std::filesystem::path scratch;  ///< A folder of its own.
        std::filesystem::path state;    ///< A folder that stays between runs, and that others share.
        bool timed = false;             ///< A start or a result that comes late could cost a test its limit.
        bool keeps_lister = false;      ///< The host of a discovery may wait, and serve the first run.
    };

    /// What a host says as it goes. A test that has no result has begun.
    struct Listener {
        std::function<void(const Test&, std::optional<Result>)> test;
        std::function<void(const run::Said&)> said;
    };

    struct Listing : vstest::Answer {
        /// Their `executor` is `nunit`, `xunit`, `mstest`, `tunit`, `platform` or else the adapter's URI.
        std::vector<vstest::TestCase> tests;
    };

    /// With neither tests nor methods, it is for all that its settings select.
    struct Request {
        std::vector<vstest::TestCase> tests;  ///< From discover.
        std::vector<std::string> methods;     ///< Only if selects_methods().
        std::vector<Field> settings;
        bool native = false;       ///< As in run::Assignment, until a host has crashed,
        bool repeat = false;       ///< and so is this.
        KeptHost* host = nullptr;  ///< Optional. It has no loggers or collectors, and takes no `methods`.
    };

    /// What its hosts have made of the loggers and the reports that were asked for.
    struct Delivered {
        bool has_trx = false;
        std::string printed;
    };

    Harness() = default;
    Harness(const Harness&) = delete;
    Harness& operator=(const Harness&) = delete;
    Harness(Harness&&) = delete;
    Harness& operator=(Harness&&) = delete;
    virtual ~Harness() = default;

    /// NUnit's dump says more than its test cases. With `brief`, the first of those stands for them all.
    [[nodiscard]] virtual Listing discover(const std::vector<Field>& settings, TimeLimit limit,
                                           bool brief) const = 0;

    [[nodiscard]] virtual run::Ended run(const Request& request, const Listener& listener,
                                         const std::stop_token& stop) const = 0;

    /// Runs what `dotnet test` would, as it would, and gives its verdict. Before each result the listener
    /// hears of its test case as of one that has begun.
    [[nodiscard]] virtual run::Ended run_whole(const Listener& listener,
                                               const std::stop_token& stop) const = 0;

    [[nodiscard]] virtual bool selects_methods() const = 0;

    /// As run::Suite::one_leg_only.
    [[nodiscard]] virtual std::string one_leg_only() const { return {}; }

    /// Whether a crash loses no start and no result while tests run one at a time.
    [[nodiscard]] virtual bool is_prompt() const = 0;

    /// Such a tool rewrites the assemblies, so that two hosts cannot have them at once.
    [[nodiscard]] virtual bool measures_coverage() const = 0;
    /// When no host is left.
    [[nodiscard]] virtual Delivered delivered() const = 0;
};

/// `sdk` must outlive it. Throws Error.
std::unique_ptr<Harness> make_harness(Harness::Setup setup, const Sdk& sdk);

/// Whether the tests run, under VSTest, in a process of their own and not in the host, as in xUnit v3.
bool leaves_its_host(const std::filesystem::path& assembly);

/// The filter that the platform would apply: the given one or else the project's, and that of the settings.
std::optional<std::string> filter_of(const Launch& launch, const std::optional<std::string>& given);

}  // namespace testtape::dotnet
