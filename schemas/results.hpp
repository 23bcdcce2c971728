#pragma once

#include <string_view>

/// The words that result files add to those of schemas/platform.hpp. They are stored in tapes, so none may
/// change.
///
/// Result::status and the names in Totals are the writer's. A test or a suite that has no id in its file gets
/// that of its position: `2.1.7` is the seventh child of `2.1`. A suite's result follows those of its
/// children.
namespace testtape::results {

/// Fact::group
namespace group {
inline constexpr std::string_view file = "result-file";  ///< See below.
/// What an NUnit 3 file lists for an assembly, and what NUnit's files say of the machine.
inline constexpr std::string_view setting = "engine-setting";
inline constexpr std::string_view environment = "engine-environment";
}  // namespace group

/// Fact::name in group::file.
namespace fact {
inline constexpr std::string_view adapter = "adapter";  ///< As a TRX file names it.
inline constexpr std::string_view command_line = "command-line";
inline constexpr std::string_view engine_version = "engine-version";
inline constexpr std::string_view test_framework = "test-framework";  ///< As an xUnit file names it.
inline constexpr std::string_view title = "title";  ///< The name of a JUnit file's `testsuites`.
/// `assertions`: the totals of a JUnit file count those, and not tests.
inline constexpr std::string_view unit = "unit";
}  // namespace fact

/// Selection::language of an NUnit 3 file's filter.
inline constexpr std::string_view filter_xml = "nunit-filter";

/// Payload::type. All are at version 1.
namespace payload {
/// The attributes of an element that no event holds, and such children as XML. In an Opaque event, the first
/// field has no name, and its value is the element's.
inline constexpr std::string_view element = "results/element";
inline constexpr std::string_view text = "results/text";  ///< Around the XML, or a damaged part of it.
}  // namespace payload

// A JUnit file states Totals for each suite, be they empty, just before the suite's result, and those of
// `testsuites` for the session. A test's Result::status is the gravest of its `error`, `failure` and
// `skipped` elements. If it has several, or the marks of a rerun, Result::label names them all, with blanks
// between.

}  // namespace testtape::results
