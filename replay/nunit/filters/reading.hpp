#pragma once

#include <optional>
#include <stdexcept>

#include "replay/nunit/filters/expression.hpp"
#include "replay/nunit/releases.hpp"

namespace testtape::nunit {

/// NUnit throws an exception here. That is a prediction, and no failure of ours.
class FrameworkException : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What the framework makes of a filter's XML.
struct Reading {
    std::optional<Expression>
        expression;        ///< Nothing: no filter. `source.begin` counts the clauses of the XML.
    bool misread = false;  ///< The nesting is not that of the XML.
};

/// Throws FrameworkException.
Reading read_filter(const Filter& filter, const Framework& framework);

/// The n and the c of `n/c`; nothing unless 1 <= n <= c.
std::optional<std::pair<std::uint32_t, std::uint32_t>> parse_partition(std::string_view value);

}  // namespace testtape::nunit
