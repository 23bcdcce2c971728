#pragma once

#include <set>
#include <span>
#include <vector>

#include "engine/run/suite.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/model/prediction.hpp"

namespace testtape::nunit {

/// Splits an assembly without setting off the adapter's faults. Selected test cases would: above the limit,
/// with explicit tests, with equal names, and with names that do not survive a filter. So a batch is asked
/// for by `Where`, in a way that the model shows to run exactly its tests.
class Batcher {
public:
    /// The request says what the user means, with the versions and the settings.
    Batcher(Tree tree, Request request);

    /// One for each test case. Throws Error for a request that cannot be read.
    [[nodiscard]] std::vector<run::Item> items() const;

    /// The settings under which a run of the whole assembly runs these items, and no others. An empty value
    /// removes a setting. The names of the `renamed` items are others in each process. Throws Error if the
    /// model knows of no such settings.
    [[nodiscard]] std::vector<Field> settings_for(std::span<const std::size_t> items,
                                                  const std::set<std::size_t>& renamed) const;

private:
    [[nodiscard]] std::string where_for(const NodeSet& wanted, const NodeSet& renamed, bool by_suites) const;
    [[nodiscard]] std::string clause_for(const Node& node, bool renamed) const;
    [[nodiscard]] bool runs_exactly(const std::vector<Field>& settings, const NodeSet& wanted) const;

    Tree tree_;
    Request request_;
    std::vector<std::size_t> cases_;  ///< The node of each item.
    TextMap<std::size_t> namesakes_;  ///< The nodes that have a full name.
};

}  // namespace testtape::nunit
