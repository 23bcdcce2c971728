#pragma once

#include <functional>
#include <memory>

#include "analyzers/analysis.hpp"
#include "analyzers/nunit/study.hpp"
#include "replay/nunit/binder.hpp"

namespace testtape::nunit {

/// For the adapter's dumps, and for the result files, logs and console text of any framework, since one may
/// be about the same run as the other.
std::unique_ptr<Analyzer> make_analyzer();

/// `diagnose_dump` is asked for each dump, but for a listing that only gives another run its tree.
void add_runs(const Binder& binder, const std::function<Diagnosis(const Dossier&)>& diagnose_dump,
              Report& report);

/// The findings alone: without fixes, and without what the platform's side shows.
Diagnosis check_invariants(const Study& study);

Diagnosis diagnose(const Study& study);

/// The same, with how a recorded run compares with the model.
Diagnosis diagnose_with_replay(const Study& study);

/// Takes a recording for the commands that put questions to the model.
class Casebook final : public Catalog {
public:
    void append(const Event& event) override {
        dumps_.take(event, *this);
        others_.take(event, *this);
    }

    /// It refers to this object. No event may follow.
    const Binder& bind(std::vector<std::string>& notices) {
        return binder_.emplace(dumps_, others_, notices);
    }
    [[nodiscard]] std::vector<const Settings*> settings() const { return dumps_.settings(); }

private:
    std::shared_ptr<TextPool> pool_ = std::make_shared<TextPool>();
    TraceFold dumps_{pool_};
    platform::WitnessFold others_{pool_};
    std::optional<Binder> binder_;
};

}  // namespace testtape::nunit
