#include "analyzers/nunit/repro/versions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analyzers/nunit/repro/goal.hpp"
#include "schemas/vstest.hpp"

namespace testtape::nunit {
namespace {

constexpr auto released_frameworks = std::to_array<Version>(
    {{3, 12, 0}, {3, 13, 0}, {3, 13, 1}, {3, 13, 2}, {3, 13, 3}, {3, 14, 0}, {4, 0, 0},
     {4, 0, 1},  {4, 1, 0},  {4, 2, 0},  {4, 2, 1},  {4, 2, 2},  {4, 3, 0},  {4, 3, 1},
     {4, 3, 2},  {4, 4, 0},  {4, 5, 0},  {4, 5, 1},  {4, 6, 0},  {4, 6, 1},  {5, 0, 0}});

void replace_version(std::string_view package, Version own, std::vector<Version> others,
                     void (*put)(Request&, Version), Sample& sample, const Obstacle& obstacle, Gaps& gaps) {
    const std::string reason = obstacle(package, own);
    if (reason.empty()) return;
    std::erase(others, own);
    std::ranges::stable_sort(others, {}, [&](const Version& other) {
        return std::array{std::abs(other.major - own.major),
                          other.major < own.major
                              ? -other.minor
                              : std::abs(other.minor - (other.major == own.major ? own.minor : 0)),
                          other < own ? 1 : 0, other < own ? -other.patch : other.patch};
    });
    const Prediction meant = predict(sample.tree, sample.request);
    for (Request request = sample.request; const Version& other : others) {
        put(request, other);
        if ((request.testing_platform && !request.adapter->has(Trait::testing_platform)) ||
            !behave_alike(meant, predict(sample.tree, request), sample.tree) ||
            !obstacle(package, other).empty())
            continue;
        sample.request = std::move(request);
        gaps.push_back(
            fmt::format("{} {} {}. The project has {}, the nearest that does the same by the model", package,
                        own.text(), reason, other.text()));
        return;
    }
    gaps.push_back(fmt::format("{} {} {}, and by the model no other version does the same", package,
                               own.text(), reason));
}

}  // namespace

void choose_versions(Sample& sample, const Obstacle& obstacle, Gaps& gaps) {
    std::vector<Version> adapters;
    for (const Release& release : releases()) adapters.push_back(release.version);
    replace_version(
        vstest::adapter_package, sample.request.adapter->version, std::move(adapters),
        [](Request& request, Version version) { request.adapter = release_at(version); }, sample, obstacle,
        gaps);
    replace_version(
        vstest::framework_package, sample.request.framework.version,
        {released_frameworks.begin(), released_frameworks.end()},
        [](Request& request, Version version) { request.framework = {version}; }, sample, obstacle, gaps);
}

}  // namespace testtape::nunit
