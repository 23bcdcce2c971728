#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/run/suite.hpp"

namespace testtape {

/// Which tests are asked for. A test must fit each kind that is given, and any one value of a kind.
struct Choice {
    std::optional<std::string> filter;  ///< The provider applies it.
    std::vector<std::string> categories;
    std::vector<Field> traits;
    std::vector<std::string> names;  ///< Full names of tests or of fixtures.
    bool failed = false;             ///< Those whose latest verdict is a failure.
    bool affected = false;           ///< Those that changes can reach. impact::Affected applies it.

    /// For the tape; empty for all tests.
    [[nodiscard]] std::string text() const;
};

/// Leaves out what the choice does, apart from its filter. `failed_last` has a flag for each item, if needed.
void narrow(run::Suite& suite, const Choice& choice, const std::vector<bool>& failed_last);

/// Whether this is the full name of the test, of its method or of its fixture.
bool goes_by(const run::Item& item, std::string_view name);

/// Makes each name a full one. It may be any part of one that means a single test, method or fixture. Throws
/// Error for one that means none, or several.
void resolve_names(std::span<const run::Suite> suites, Choice& choice);

}  // namespace testtape
