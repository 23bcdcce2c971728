#include "live/run/provider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/contracts/error.hpp"

namespace testtape {

void refuse_idle_flags(const RunProviders& providers, std::vector<std::string> targets) {
    if (targets.empty()) targets.emplace_back(".");
    std::set<const RunProvider*> takers;
    for (const std::string& target : targets) {
        const auto taker =
            std::ranges::find_if(providers, [&](const auto& provider) { return provider->takes(target); });
        if (taker == providers.end()) return;  // A step may yet make it.
        takers.insert(taker->get());
    }
    for (const auto& provider : providers) {
        const std::string flag = provider->first_flag();
        if (flag.empty() || takers.contains(provider.get())) continue;
        throw Error(fmt::format("{} is no option for these tests{}. See testtape run --help", flag,
                                flag == "-o" || flag == "--output"
                                    ? ", unless it names a file that ends in .tape"
                                    : "; those of their framework go after --"));
    }
}

}  // namespace testtape
