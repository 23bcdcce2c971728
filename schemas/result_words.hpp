#pragma once

#include <array>
#include <string_view>

#include "schemas/followed_run.hpp"
#include "schemas/keys.hpp"
#include "schemas/run.hpp"

/// A result does not show that a test's body ran: frameworks also give one to a test that they pass over, and
/// to each test below a set-up that failed. These are the words, of all frameworks, that tell the two apart.
namespace testtape::result_words {

/// Result::label
inline constexpr auto before_body = std::to_array<std::string_view>(
    {"Explicit", "Invalid", run::label::withheld, run::label::setup, run::label::passed_over});
inline constexpr auto in_body =
    std::to_array<std::string_view>({run::label::expected_failure, run::label::skipped_inside});
/// The source shows only that there was a result.
inline constexpr std::string_view without_outcome = "unsent";
/// The result is not the framework's, so only a start shows that the body ran.
inline constexpr auto if_started =
    std::to_array<std::string_view>({run::label::framework_error, run::label::crash});

/// The field of a result that says where it arose, and its values for a place before the body.
inline constexpr std::string_view site = keys::field<"site", Keep::words>;
inline constexpr std::string_view sites = keys::word<"Test SetUp TearDown Parent Child">;
inline constexpr auto sites_before_body = std::to_array<std::string_view>({"Parent", "SetUp"});

/// The start of the message of a test whose fixture could not be set up.
inline constexpr std::string_view failed_fixture = "OneTimeSetUp:";

/// In the failure of a generic test method that .NET could not call.
inline constexpr std::string_view unbound_method = "methods for which ContainsGenericParameters is true";

}  // namespace testtape::result_words
