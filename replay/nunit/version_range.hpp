#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/nunit/dump.hpp"
#include "replay/nunit/releases.hpp"
#include "replay/platform/run_sources.hpp"

namespace testtape::nunit {

/// The adapters that could have written a dump. No dump states its adapter's version.
struct VersionRange {
    Version oldest = releases().front().version;
    Version newest = releases().back().version;
    bool exact = false;              ///< It was stated, so it does not stand for older or later ones too.
    std::vector<Evidence> evidence;  ///< Each observation that narrowed the range.

    [[nodiscard]] bool before(Version version) const { return newest < version; }
    [[nodiscard]] bool from(Version version) const { return oldest >= version; }

    /// `6.2 or later`, `4.6 to 5.2`, `4.2.1`; nothing if any adapter fits.
    [[nodiscard]] std::optional<std::string> text() const;
};

VersionRange infer_version(const Dump& dump);

/// Takes in the version that the adapter printed, or that its package has.
void narrow(VersionRange& range, const platform::RunSources& sources);

}  // namespace testtape::nunit
