#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "replay/nunit/pairing.hpp"
#include "replay/platform/witness_fold.hpp"

namespace testtape::nunit {

/// Joins the adapter's dumps with what the platform's side shows. It refers to both folds.
class Binder {
public:
    /// Adds to `notices` what it could not settle.
    Binder(const TraceFold& dumps, const platform::WitnessFold& others, std::vector<std::string>& notices);

    /// Each has a trace, which may be a listing.
    [[nodiscard]] const std::vector<Dossier>& dumps() const { return dumps_; }

    /// The runs that left no dump, of any framework. Each has an account, and no trace.
    [[nodiscard]] const std::vector<Dossier>& others() const { return others_; }

private:
    void add_other(const platform::Account& account, const TraceFold& fold);
    void take_settings(Dossier& dossier);

    std::vector<Dossier> dumps_;
    std::vector<Dossier> others_;
    std::optional<platform::Merger> merger_;
    std::deque<Settings> settings_;
};

}  // namespace testtape::nunit
