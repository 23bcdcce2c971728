#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "analyzers/analysis.hpp"
#include "analyzers/dotnet/doctor/request.hpp"
#include "live/dotnet/run/harness.hpp"

namespace testtape::dotnet {

/// What the options of `dotnet test` ask for once the tests have run: a list of them, result files and
/// coverage.
class Reports {
public:
    /// Before the first host starts.
    explicit Reports(doctor::Request request);

    /// When all its hosts have ended.
    void add(const Launch& launch, const Harness::Delivered& delivered);
    /// Writes the TRX files that no host has, and prints the tests and what loggers have said; with `aside`,
    /// on standard error. False if fewer tests ran than were expected.
    [[nodiscard]] bool review(const Report& report, bool aside) const;
    /// The result files of the run, and the coverage in them.
    [[nodiscard]] std::string appendix() const;

private:
    doctor::Request request_;
    std::filesystem::file_time_type start_ = std::filesystem::file_time_type::clock::now();
    std::set<std::filesystem::path> places_;  ///< Where results may be: folders and files.
    std::map<std::filesystem::path, std::set<std::string>> missing_;  ///< The assemblies of each TRX file.
    std::string printed_;
};

}  // namespace testtape::dotnet
