#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/reqnroll/feature.hpp"

namespace testtape::reqnroll {

/// One set of arguments for an outline: a row attribute, or a method that calls the outline's.
struct Example {
    std::string method;              ///< Empty for an attribute.
    std::vector<std::string> cells;  ///< Without the generator's own arguments.
    std::optional<std::size_t> pickle;
};

/// The method that has a scenario's steps.
struct Method {
    std::string name;
    std::string title;
    std::uint32_t line = 0;  ///< Of the scenario, when it was built; 0 in code without `#line`.
    bool is_test = false;    ///< Otherwise only its examples call it.
    bool has_parameters = false;
    std::vector<Example> examples;
};

/// An `X.feature.cs`.
struct Generated {
    std::string type;  ///< The class, with its namespace.
    std::string feature_title;
    std::vector<Method> methods;
    TextMap<std::vector<std::size_t>> by_title;
    Hints hints;
};

/// Throws Error, naming the line, for code that is cut short or has no class.
Generated read_generated(std::string_view code);

}  // namespace testtape::reqnroll
