#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "recorder/console/invocation.hpp"

namespace testtape::console {

/// `Cart.cs(7,20): error CS0029: Cannot convert [Shop.csproj]`. MSBuild translates neither the word `error`
/// nor the code.
struct BuildError {
    std::uint32_t line = 0;
    std::string text;
    std::string project;         ///< Its name. Empty if the line has none.
    bool of_program = false;     ///< It may say only that a program which the build started has failed.
    bool at_margin = false;      ///< It is not indented, as what a test wrote is.
    bool below_project = false;  ///< The terminal logger lists it under a project that failed.
};

/// Whether the line, without its indentation, is surely one of a build.
bool is_build_error(std::string_view text);

/// Gathers the errors among the entries of a text.
class BuildErrors {
public:
    void take(const Entry& entry);

    /// Leaves out those of a project that a later build mended.
    [[nodiscard]] std::vector<BuildError> unmended() &&;

private:
    std::vector<BuildError> errors_;
    /// Since the last line of a run. A further error of one project and form would tell no more.
    std::set<std::tuple<std::string, bool, bool, bool>> lately_;
    std::map<std::string, std::uint32_t, std::less<>> mended_before_;  ///< For each project with an error.
    std::uint32_t last_build_ = 0;
    bool below_project_ = false;
};

/// The first error that is not the output of a test, or the echo of one that failed; null if there is none.
const BuildError* first_of_build(const std::vector<BuildError>& errors,
                                 const std::vector<Invocation>& invocations);

}  // namespace testtape::console
