#pragma once

#include <memory>

#include "analyzers/analysis.hpp"
#include "analyzers/nunit/study.hpp"

namespace testtape::nunit {

std::unique_ptr<Analyzer> make_analyzer();

Diagnosis diagnose(const Study& study);

/// The same, with how a recorded run compares with the model.
Diagnosis diagnose_with_replay(const Study& study);

/// Takes a recording for the commands that put questions to the model.
class Casebook final : public Catalog {
public:
    void append(const Event& event) override { fold_.take(event, *this); }

    /// They refer to this object.
    [[nodiscard]] std::vector<Dossier> dossiers(std::vector<std::string>& notices) const {
        return pair_up(fold_, notices);
    }
    [[nodiscard]] std::vector<const Settings*> settings() const { return fold_.settings(); }

private:
    TraceFold fold_;
};

}  // namespace testtape::nunit
