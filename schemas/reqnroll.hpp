#pragma once

#include <string_view>

/// The words for the files of a Reqnroll project. They are stored in tapes, so none may change.
namespace testtape::reqnroll {

inline constexpr std::string_view provider_id = "reqnroll";

/// Source::kind
namespace kind {
inline constexpr std::string_view feature = "gherkin";
inline constexpr std::string_view generated = "reqnroll-code";
inline constexpr std::string_view messages = "cucumber-messages";
}  // namespace kind

/// Payload::type of an Opaque event. All are at version 1.
namespace payload {
/// The data is a file's whole text. It has field::uri if it is not the source itself.
inline constexpr std::string_view feature = "reqnroll/feature";
inline constexpr std::string_view generated = "reqnroll/generated";
/// One execution of a scenario or a row, from Cucumber Messages, with all the fields below. Its data is the
/// message of the step that settled it.
inline constexpr std::string_view attempt = "reqnroll/attempt";
}  // namespace payload

namespace field {
inline constexpr std::string_view uri = "uri";
inline constexpr std::string_view line = "line";  ///< Of the row, or else of the scenario.
/// Of the first step or hook that did not pass, in Cucumber's word; `PASSED` if there is none.
inline constexpr std::string_view status = "status";
inline constexpr std::string_view step_line = "step-line";  ///< Empty for a hook.
inline constexpr std::string_view seconds = "seconds";
}  // namespace field

}  // namespace testtape::reqnroll
