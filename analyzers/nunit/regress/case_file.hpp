#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/nunit/study.hpp"

// A regression case is a file `case.toml` or `NAME.case.toml`. docs/repro.md lists its keys.

namespace testtape::nunit {

/// What a case expects, or what came of it. Each list is sorted, and one that is absent is not checked.
struct Expectation {
    using Names = std::optional<std::vector<std::string>>;

    Names executed;
    Names unreported;
    Names findings;
    Names says;  ///< Phrases of the diagnosis. They are never written by an update.
};

struct CaseFile {
    std::filesystem::path file;
    std::vector<std::filesystem::path> inputs;
    std::vector<std::filesystem::path> sources;  ///< C# files, for a run on the real adapter.
    std::string adapter;                         ///< The two versions as they are written.
    std::string framework;
    Changes request;
    Expectation expect;
};

/// In the order of their paths. Throws Error.
std::vector<std::filesystem::path> find_cases(const std::filesystem::path& folder);

/// Throws Error, naming the file and the line.
CaseFile read_case(const std::filesystem::path& file);

/// The file's text, written anew from its `[expect]` line on.
std::string updated_case(const CaseFile& held, const Expectation& actual);

/// A new case. The request's settings must be known ones.
std::string case_text(const std::string& shows, const std::vector<std::string>& inputs,
                      const std::vector<std::string>& sources, const Request& request,
                      const Expectation& expect);

}  // namespace testtape::nunit
