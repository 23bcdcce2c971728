#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzers/filter_report.hpp"
#include "analyzers/nunit/study.hpp"

namespace testtape::nunit {

/// How VSTest and the adapter read a filter string. `tree` may be null.
FilterReport explain_filter(const std::string& filter, const Request& request, const Tree* tree);

/// The same for a value of the `Where` setting.
FilterReport explain_where(const std::string& where, const Request& request, const Tree* tree);

/// A filter string that runs exactly the test cases of these full names, in all the predicted runs. Throws
/// Error, saying why and what else would work, if there is none.
std::string filter_for(const std::vector<std::string>& full_names, const std::vector<Study>& studies);

/// The same without a tree: it is tried on one that has only these tests.
std::string filter_for(const std::vector<std::string>& full_names, const Request& request);

/// How to get this filter through `dotnet test` on a project; empty if it gets through as it is.
std::string msbuild_advice(const std::string& filter);

/// The ordinary tests of each namespace, fixture or method that has this name or full name.
std::vector<std::string> tests_in_group(std::string_view name, const std::vector<Study>& studies);

}  // namespace testtape::nunit
