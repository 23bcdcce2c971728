#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analyzers/explainer.hpp"
#include "analyzers/nunit/study.hpp"

// What a run was given: as the files state it, or else as the model had to assume it.

namespace testtape::nunit {

/// The settings that the model reads, apart from those that are filters.
std::span<const std::string_view> modelled_settings();

RunCondition adapter_condition(const Study& study);
RunCondition setting_condition(const Study& study, std::string_view path);

/// The filter string, `Where` or the selection.
RunCondition filter_condition(const Study& study);

std::vector<RunCondition> conditions_of(const Study& study);

}  // namespace testtape::nunit
