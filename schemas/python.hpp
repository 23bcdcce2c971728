#pragma once

#include <string_view>

/// What Python's frameworks add to the words of schemas/run.hpp. They are stored in tapes, so none may
/// change.
namespace testtape::python {

/// The value of run::fact::platform.
inline constexpr std::string_view platform = "python";

/// Source::kind of a file that holds what was sent over TEST_RUN_PIPE.
inline constexpr std::string_view messages_kind = "python-messages";

/// In Test::id, between the project and the framework's own id.
inline constexpr std::string_view project_separator = "@@vsc@@";

/// The name of the property that holds a mark or a tag.
inline constexpr std::string_view mark_property = "Category";

/// Payload::type of an Opaque event for each file that was measured, at version 1.
inline constexpr std::string_view coverage_payload = "python/coverage";

/// The names of its fields. Lines are given as in `1-4,9`.
namespace coverage_field {
inline constexpr std::string_view file = "file";
inline constexpr std::string_view covered = "lines-covered";
inline constexpr std::string_view missed = "lines-missed";
inline constexpr std::string_view covered_count = "covered";
inline constexpr std::string_view statements = "statements";
inline constexpr std::string_view branches_covered = "branches-covered";
inline constexpr std::string_view branches = "branches";  ///< Both are absent without data on branches.
}  // namespace coverage_field

}  // namespace testtape::python
