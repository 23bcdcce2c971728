#pragma once

#include <string_view>

#include "schemas/keys.hpp"

/// The words for the files of a Reqnroll project. They are stored in tapes, so none may change.
namespace testtape::reqnroll {

inline constexpr std::string_view provider_id = keys::provider<"reqnroll", "other">;

/// Source::kind
namespace kind {
inline constexpr std::string_view feature = keys::source<"gherkin", ".feature">;
inline constexpr std::string_view generated = keys::source<"reqnroll-code", ".cs">;
inline constexpr std::string_view messages = keys::source<"cucumber-messages", ".ndjson">;
}  // namespace kind

/// Payload::type of an Opaque event. All are at version 1.
namespace payload {
/// The data is a file's whole text. It has field::uri if it is not the source itself.
inline constexpr std::string_view feature = keys::payload<"reqnroll/feature", Keep::key>;
inline constexpr std::string_view generated = keys::payload<"reqnroll/generated", Keep::nothing>;
/// One execution of a scenario or a row, from Cucumber Messages, with all the fields below. Its data is the
/// message of the step that settled it.
inline constexpr std::string_view attempt = keys::payload<"reqnroll/attempt", Keep::presence>;
}  // namespace payload

namespace field {
inline constexpr std::string_view uri = keys::field<"uri", Keep::path>;
/// Of the row, or else of the scenario.
inline constexpr std::string_view line = keys::field<"line", Keep::number>;
/// Of the first step or hook that did not pass, in Cucumber's word; `PASSED` if there is none.
inline constexpr std::string_view status = keys::field<"status", Keep::words>;
/// Empty for a hook.
inline constexpr std::string_view step_line = keys::field<"step-line", Keep::number>;
inline constexpr std::string_view seconds = keys::field<"seconds", Keep::number>;
}  // namespace field

/// The values of field::status.
inline constexpr std::string_view statuses = keys::word<"PASSED SKIPPED FAILED AMBIGUOUS UNDEFINED PENDING">;

}  // namespace testtape::reqnroll
