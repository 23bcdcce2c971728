#pragma once

#include <string>
#include <string_view>

#include "schemas/run.hpp"

/// The facts that say what code a run tested, and how it was started. `run` and `record` state them alike, of
/// a session or of a suite. They are stored in tapes, so none may change, and redaction keeps none.
namespace testtape::origin {

inline constexpr std::string_view commit = keys::fact<run::group, "commit", Keep::nothing>;

// Each of these is a table of names and values; see `row`.
/// Those that differ from the commit, each with git's hash of its content.
inline constexpr std::string_view changed_files = keys::fact<run::group, "changed-files", Keep::nothing>;
/// The hash of each that is not a package's.
inline constexpr std::string_view assemblies = keys::fact<run::group, "assemblies", Keep::nothing>;
inline constexpr std::string_view packages = keys::fact<run::group, "packages", Keep::nothing>;
inline constexpr std::string_view settings = keys::fact<run::group, "settings-given", Keep::nothing>;

/// Among the changed files: one that is gone, and the name that stands for those past the limit.
inline constexpr std::string_view deleted = "deleted";
inline constexpr std::string_view more_files = "(more files)";

/// The file that a suite is built from, as `run` would take it.
inline constexpr std::string_view project = keys::fact<run::group, "project", Keep::nothing>;
/// The words of the command that bear on how a test runs, and not on which do.
inline constexpr std::string_view options = keys::fact<run::group, "options", Keep::nothing>;
/// The command that runs one test again, which has `any_test` in it, and the folder to run it in.
inline constexpr std::string_view rerun = keys::fact<run::group, "rerun", Keep::nothing>;
inline constexpr std::string_view rerun_folder = keys::fact<run::group, "rerun-folder", Keep::nothing>;
inline constexpr std::string_view any_test = " --test TEST";

/// A line of a table. A session's table has the path of the suite in each line that is about one.
inline std::string row(std::string_view name, std::string_view value, std::string_view suite = "") {
    std::string line;
    for (const std::string_view cell : {name, value, suite}) {
        for (const char each : cell) line += each == '\t' || each == '\n' ? ' ' : each;
        line += '\t';
    }
    line.back() = '\n';
    return line;
}

}  // namespace testtape::origin
