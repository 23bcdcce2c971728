#pragma once

#include <string_view>

#include "schemas/keys.hpp"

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
/// As a TRX file names it.
inline constexpr std::string_view adapter = keys::fact<group::file, "adapter", Keep::nothing>;
inline constexpr std::string_view command_line = keys::fact<group::file, "command-line", Keep::nothing>;
inline constexpr std::string_view engine_version = keys::fact<group::file, "engine-version", Keep::version>;
/// As an xUnit file names it.
inline constexpr std::string_view test_framework = keys::fact<group::file, "test-framework", Keep::words>;
/// The name of a JUnit file's `testsuites`.
inline constexpr std::string_view title = keys::fact<group::file, "title", Keep::words>;
/// `assertions`: the totals of a JUnit file count those, and not tests.
inline constexpr std::string_view unit = keys::fact<group::file, "unit", Keep::words>;
/// The words that tell a file's writer.
inline constexpr std::string_view values = keys::word<"assertions xUnit.net v3 Mocha pytest jest tests">;
}  // namespace fact

/// Selection::language of an NUnit 3 file's filter.
inline constexpr std::string_view filter_xml = keys::word<"nunit-filter">;

/// Payload::type. All are at version 1.
namespace payload {
/// The attributes of an element that no event holds, and such children as XML. In an Opaque event, the first
/// field has no name, and its value is the element's.
inline constexpr std::string_view element = keys::payload<"results/element", Keep::nothing>;
/// Around the XML, or a damaged part of it.
inline constexpr std::string_view text = keys::payload<"results/text", Keep::nothing>;
}  // namespace payload

// A JUnit file states Totals for each suite, be they empty, just before the suite's result, and those of
// `testsuites` for the session. A test's Result::status is the gravest of its `error`, `failure` and
// `skipped` elements. If it has several, or the marks of a rerun, Result::label names them all, with blanks
// between.

/// Count::name, beside the words for outcomes.
inline constexpr std::string_view counters =
    keys::word<"total tests failures errors warnings not-run executed skips">;
/// Test::type
inline constexpr std::string_view node_types =
    keys::word<"Namespace Project ParameterizedTest Test DataDrivenTest DataDrivenDataRow collection class">;

}  // namespace testtape::results
