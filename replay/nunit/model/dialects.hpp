#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/nunit/model/prediction.hpp"

// VSTest and the adapter each parse a filter string, and do not read it alike.

namespace testtape::nunit {

/// A place that the two read differently, or that one of them cannot read.
struct Remark {
    Severity severity = Severity::note;
    TextRange where;
    std::string text;
};

struct ClauseReadings {
    vstest::Condition condition;
    std::string xml;  ///< The adapter's translation of this clause alone; empty if it has none.
    // The test cases that it matches, without its negation. Empty without a tree.
    NodeSet by_vstest;
    NodeSet by_nunit;
};

struct Readings {
    std::optional<vstest::FilterString> parsed;  ///< Nothing if VSTest rejects the text.
    std::optional<Filter> translation;  ///< Nothing if the adapter fails on it, or translates nothing.
    std::vector<ClauseReadings> clauses;
    std::vector<Remark> remarks;  ///< The gravest first.
};

/// `tree` may be null.
Readings read_both_ways(std::string_view filter, const Request& request, const Tree* tree);

/// The test cases that VSTest's reading matches, explicit ones included. Throws Unpredictable.
NodeSet matched_by_vstest(const vstest::FilterString& filter, const Request& request, const Tree& tree);

/// The test cases that pass a filter of NUnit's. Throws FrameworkException and Unpredictable.
NodeSet matched_by_nunit(const Filter& filter, const Framework& framework, const Tree& tree);

std::size_t size_of(const NodeSet& nodes);

}  // namespace testtape::nunit
