#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analyzers/reqnroll/matcher.hpp"

namespace testtape::reqnroll {

struct LastResult {
    SeenResult seen;
    StepTrace trace;

    /// The steps have been edited since.
    [[nodiscard]] bool is_stale() const;

    /// `passed`, `failed`, `skipped`, `unrecognized` or `stale`.
    [[nodiscard]] std::string_view status() const;
};

/// What is to be listed of one feature.
struct Excerpt {
    Document document;
    std::optional<std::size_t> scenario;  ///< Nothing for all.
    const Row* row = nullptr;             ///< Null for all.
};

/// Takes recordings, and keeps the last result of each scenario and row.
class LastOutcomes {
public:
    /// They must outlive it.
    explicit LastOutcomes(std::span<const Excerpt> excerpts);

    /// The store needs the details of all results. Gives notices about its inputs.
    std::vector<std::string> add(const Store& store);

    /// Null if there is none.
    [[nodiscard]] const LastResult* of(const Row& row) const;

    /// Those that are of no row in the file: a plain scenario's, or those of rows that a plugin adds.
    [[nodiscard]] std::vector<const LastResult*> of(const Mapping& mapping, std::size_t scenario) const;

    /// That of its gravest result; `partial` if none has failed and a row has none; empty if it has none.
    [[nodiscard]] std::string_view status_of(const Mapping& mapping, std::size_t scenario) const;

private:
    void keep(SeenResult seen, Match match);

    void add_results(const Record& record);

    SessionId sessions_ = 0;  ///< Of the earlier stores.
    Matcher matcher_;
    std::unordered_map<const Row*, LastResult> of_rows_;
    std::unordered_map<const Scenario*, std::map<std::string, LastResult>> of_scenarios_;
};

}  // namespace testtape::reqnroll
