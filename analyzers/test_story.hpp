#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/test.hpp"

namespace testtape {

/// Why one test ran, did not run, or was never reported.
struct TestStory {
    struct Stage {
        std::string name;
        std::optional<bool> passed;  ///< Whether it lets the test through; nothing if it does not decide.
        std::string text;
    };

    std::string name;
    std::string assembly;
    bool predicted = false;
    std::optional<bool> executed;
    std::optional<bool> reported;
    std::optional<Outcome> outcome;
    std::string reason;  ///< The one that settles it; empty if the test simply ran as asked.
    std::vector<Stage> stages;
    std::string message;  ///< Of its failure.
};

/// `Shop.Cart.Add(1.5)` gives `Shop.Cart.Add`, and `cart.py::test_add[1.5]` gives `cart.py::test_add`.
std::string_view without_case(std::string_view name);

/// The distinct names that a user means by `query`: an exact one; else those that end in it, with or without
/// their arguments; else those that hold it; else those that do so in another letter case.
std::vector<std::string_view> names_meant(std::string_view query, const std::vector<std::string_view>& names);

/// The same, but it throws Error for a query that means no test, or more than `most`, and suggests near
/// names.
std::vector<std::string_view> tests_meant(std::string_view query, const std::vector<std::string_view>& names,
                                          std::size_t most);

/// The fewest edits that make `query` a part of `name`.
std::size_t edits_to_part(std::string_view query, std::string_view name);

/// Whether `parts` stands whole in a name, as its namespace, its class or its method does.
bool has_parts(std::string_view name, std::string_view parts);

/// Up to three names that are a few slips of the hand from `query`.
std::vector<std::string_view> names_near(std::string_view query, const std::vector<std::string_view>& names);

}  // namespace testtape
