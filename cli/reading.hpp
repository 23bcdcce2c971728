#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/analysis.hpp"
#include "engine/contracts/error.hpp"

namespace testtape::cli {

/// The inputs hold no run, so the user needs to be told how to get one.
class NoEvidence : public Error {
public:
    using Error::Error;
};

/// How a user's files become events and runs, for a command and for the page in WebAssembly alike.
struct Reading {
    using Tell = std::function<void(std::string_view)>;

    std::vector<std::string> paths;
    Tell tell;  ///< Takes the notes on what is skipped.
    /// If the path is a project, lists its tests and returns true. May be empty.
    std::function<bool(const std::string& path, Catalog& sink)> discover;

    /// Passes over `output` in folders. Returns the number of events that are of kinds from a newer testtape.
    /// Throws Error for a named file that is of no use, and NoEvidence.
    std::size_t into(Catalog& sink, const std::filesystem::path& output = {}) const;

    /// Reads them into `analysis`, and gives its report.
    Report report(Analysis& analysis) const;
};

}  // namespace testtape::cli
