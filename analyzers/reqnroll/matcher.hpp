#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analyzers/reqnroll/scenarios.hpp"
#include "replay/reqnroll/mapping.hpp"
#include "replay/reqnroll/trace.hpp"

namespace testtape::reqnroll {

struct Document {
    std::string path;
    std::shared_ptr<const Mapping> mapping;
    std::uint32_t batch = 0;
};

struct Match {
    const Document* document = nullptr;
    const Scenario* scenario = nullptr;
    const Row* row = nullptr;  ///< Null too for a row that the result does not tell.
    StepTrace trace;
};

/// Finds the scenario that a result is of: by the generated code where there is any, and otherwise among the
/// scenarios whose titles resemble the test's name. The trace decides between several.
class Matcher {
public:
    /// Only `scenario` is resolved, if one is given. The document must outlive the matcher.
    void add(const Document& document, std::optional<std::size_t> scenario = {});

    /// Nothing if no scenario fits, or if two fit equally well.
    std::optional<Match> match(const SeenResult& seen);

    /// The same for what an attempt ran, whose own feature is `ran`.
    std::optional<Match> match(const SeenAttempt& attempt, const Document& ran);

private:
    struct Candidate {
        const Document* document = nullptr;
        const Scenario* scenario = nullptr;
        const Row* row = nullptr;
    };

    [[nodiscard]] std::vector<Candidate> candidates_for(const TestName& name) const;
    const Row* row_with(const Scenario& scenario, std::vector<std::string> cells);

    TextMap<std::vector<Candidate>> by_name_;
    TextMap<std::vector<Candidate>> by_likeness_;
    TextMap<std::vector<Candidate>> by_titles_;
    std::unordered_map<const Scenario*, TextMap<const Row*>> rows_;
};

/// The features of a recording, in its order, each with its generated code if that is there too. A broken one
/// has no mapping, and a notice.
std::vector<Document> documents_of(const Scenarios& scenarios, std::vector<std::string>& notices);

}  // namespace testtape::reqnroll
