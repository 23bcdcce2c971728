// The part of providers.hpp that starts processes, which the page in WebAssembly does without.

#include "cli/inputs.hpp"
#include "cli/providers.hpp"
#include "live/dotnet/drivers/provider.hpp"
#include "live/python/run_provider.hpp"
#include "live/reqnroll/methods.hpp"
#include "live/reqnroll/provider.hpp"
#include "live/serve/methods.hpp"
#include "replay/platform/records.hpp"

namespace testtape::cli {
namespace {

Report report_on(std::vector<std::string> paths) {
    Inputs inputs;
    inputs.set(std::move(paths));
    return inputs.report();
}

}  // namespace

Readers readers() { return {formats, analyzers, platform::is_result_kind, report_on}; }

RunProviders run_providers() {
    RunProviders all;
    all.push_back(with_scenarios(make_dotnet_provider()));
    all.push_back(std::make_unique<PythonProvider>());
    return all;
}

Methods served_methods() {
    Methods all;
    add_reqnroll_methods(all);
    return all;
}

}  // namespace testtape::cli
