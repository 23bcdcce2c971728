#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "live/dotnet/drivers/kept_listing.hpp"
#include "live/dotnet/dumps.hpp"
#include "live/dotnet/run/harness.hpp"
#include "live/generations/generation.hpp"

namespace testtape {

/// An assembly where it is run from, which the drivers of its frameworks share.
struct StagedAssembly {
    std::unique_ptr<generations::Generation> generation;
    dotnet::Launch launch;
    std::filesystem::path path;
    std::filesystem::path scratch;  ///< A folder of its own.
    std::string framework;
    std::unique_ptr<dotnet::Harness> harness;
};

/// A driver that makes a request of the harness for each leg.
class LegDriver : public run::Driver {
public:
    [[nodiscard]] run::Ended run(const run::Assignment& work, const run::Report& report,
                                 const std::stop_token& stop) const final {
        dotnet::KeptHost host;
        const dotnet::Harness::Request request{
            .native = work.native, .repeat = work.repeat, .host = work.legs.size() > 1 ? &host : nullptr};
        if (work.legs.empty()) return run_leg(work.items, request, report, stop);
        for (const run::Leg& leg : work.legs) {
            if (stop.stop_requested()) return {run::Ended::How::stopped, ""};
            if (&leg != work.legs.data() && work.goes_on && !work.goes_on()) break;
            run::Ended ended = run_leg(leg, request, report, stop);
            if (ended.how != run::Ended::How::completed) return ended;
        }
        return {};
    }

private:
    /// `request` has yet to be given the tests.
    [[nodiscard]] virtual run::Ended run_leg(std::span<const std::size_t> items,
                                             dotnet::Harness::Request request, const run::Report& report,
                                             const std::stop_token& stop) const = 0;
};

/// Whether a filter string matches each test of a framework other than NUnit, on either platform. TUnit,
/// which has no such filter, gets MSTest's.
std::vector<bool> matches_of(const std::string& filter, const std::string& framework,
                             const std::filesystem::path& assembly, std::size_t size,
                             const std::function<Test(std::size_t)>& test_at);

// Each of these two fills the items of the suite, with what the filter leaves out.

/// For NUnit, from its discovery dump. The driver is null if that has no test.
run::OpenSuite open_by_tree(const std::shared_ptr<const StagedAssembly>& assembly, const dotnet::Dump& dump,
                            const std::optional<std::string>& filter, std::shared_ptr<KeptListing> kept);

/// For the other frameworks, from the platform's test cases.
run::OpenSuite open_by_cases(const std::shared_ptr<const StagedAssembly>& assembly,
                             std::vector<vstest::TestCase> cases, const std::optional<std::string>& filter);

/// An unlisted suite, which runs as under `dotnet test`. `list` opens it in the other ways. It is called only
/// if a host ends early, or some tests are to run again.
run::OpenSuite open_whole(const std::shared_ptr<const StagedAssembly>& assembly,
                          std::function<std::vector<run::OpenSuite>()> list);

}  // namespace testtape
