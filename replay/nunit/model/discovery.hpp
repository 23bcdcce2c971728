#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "replay/nunit/model/prediction.hpp"

namespace testtape::nunit {

/// The adapter throws an exception here. That is a prediction, and no failure of ours.
class AdapterException : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Explore's answer as the adapter sees it, once it has turned it into the platform's test cases.
class Discovery {
public:
    /// `copied` says that Explore had a filter, and so gave copies of the suites. The arguments must outlive
    /// this.
    Discovery(const Tree& tree, const NodeSet& found, bool copied, const Request& request);

    /// Throws AdapterException for a tree that this adapter cannot convert.
    void check_shape() const;

    /// Every test case.
    [[nodiscard]] const std::vector<std::size_t>& all() const { return all_; }

    /// Those that the adapter goes on with.
    [[nodiscard]] const std::vector<std::size_t>& loaded() const { return loaded_; }

    /// Whether there is nothing but explicit tests, which is also true of nothing at all.
    [[nodiscard]] bool is_explicit_run() const { return explicit_run_; }
    [[nodiscard]] std::size_t explicit_cases() const { return explicit_cases_; }
    [[nodiscard]] bool is_explicit(std::size_t node) const { return explicit_[node]; }

    /// Those of `cases` that the adapter takes for explicit when it looks them up by name.
    [[nodiscard]] std::vector<std::size_t> explicit_by_name(const std::vector<std::size_t>& cases) const;

    /// The test case's FullyQualifiedName.
    [[nodiscard]] std::string_view name_of(std::size_t node) const;

    /// The values that VSTest is given for a property, which must be upper-cased and are too.
    [[nodiscard]] std::vector<std::string> values_of(std::size_t node, std::string_view upper_property) const;

    /// Those of `cases` that VSTest picks.
    [[nodiscard]] std::vector<std::size_t> picked_by(const vstest::FilterString& filter,
                                                     const std::vector<std::size_t>& cases) const;

private:
    [[nodiscard]] std::string_view type_of(const Node& node) const;
    [[nodiscard]] bool is_nested_wrapper(const Node& node) const;
    [[nodiscard]] const Node& as_seen(const Node& node) const;
    [[nodiscard]] bool all_explicit() const;
    [[nodiscard]] std::string display_name_of(std::size_t node) const;

    const Tree* tree_;
    const NodeSet* found_;
    const Request* request_;
    bool copied_;
    bool current_;  ///< DiscoveryMethod
    bool parent_names_;
    NodeSet explicit_;
    std::vector<std::size_t> all_;
    std::vector<std::size_t> loaded_;
    std::size_t explicit_cases_ = 0;
    bool explicit_run_ = false;
};

}  // namespace testtape::nunit
