#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "replay/nunit/pairing.hpp"
#include "replay/platform/records.hpp"

namespace testtape::nunit {

/// Joins the adapter's dumps with what the platform's side shows.
class JoinedRuns {
public:
    /// Adds to `notices` what it could not settle.
    JoinedRuns(std::shared_ptr<const Store> store, std::vector<std::string>& notices);

    /// Each has a dump, which may be a listing.
    [[nodiscard]] const std::vector<RunFiles>& dumps() const { return dumps_; }

    /// The runs that left no dump, of any framework. Each has other sources.
    [[nodiscard]] const std::vector<RunFiles>& others() const { return others_; }

    [[nodiscard]] const Dumps& files() const { return files_; }

private:
    void add_other(const platform::RunSources& sources);
    void take_settings(RunFiles& run_files);

    Dumps files_;
    std::vector<RunFiles> dumps_;
    std::vector<RunFiles> others_;
    std::optional<platform::Merger> merger_;
    std::deque<Settings> settings_;
};

}  // namespace testtape::nunit
