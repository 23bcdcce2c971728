#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "engine/tape/spool.hpp"

namespace testtape::page {

/// What the sources say of one test's execution that no diagnosis keeps.
struct Particulars {
    SharedText stack_trace;
    SharedText output;
    SharedText worker;  ///< Empty unless the source names it.
    std::optional<Instant> start;
    std::optional<Instant> end;
    std::vector<std::string> attachments;  ///< Where they are.
    bool operator==(const Particulars&) const = default;
};

/// Keeps the particulars of every result, whoever the provider is.
class Transcript final : public Analyzer {
public:
    void take(const Event& event, const Catalog& catalog) override;
    void add_to(Report& /*report*/) const override {}

    /// One for each of the run's tests, from the first of its sources that has each part.
    [[nodiscard]] std::vector<Particulars> of(const TestRun& run) const;

private:
    std::map<RunId, tape::Spool> runs_;  ///< Results and output, sorted out only when they are asked for.
};

}  // namespace testtape::page
