#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "analyzers/failure/frames.hpp"
#include "engine/contracts/values.hpp"
#include "engine/support/text.hpp"

namespace testtape::failure {

/// The top of the repository that a folder is in; empty if it is in none.
std::filesystem::path repository_of(std::filesystem::path folder);

/// The user's source files, as far as they are at hand.
class Checkout {
public:
    /// None is.
    Checkout() = default;

    /// Any file of this machine, named as from the current folder.
    static Checkout here();

    /// Only the files below `root`, named as from there. With `believed`, a whole path below it need not
    /// exist, as a job may have the tape and no checkout.
    static Checkout below(const std::filesystem::path& root, bool believed);

    /// The file that a stack means, also if the tests were built in another place: in a container, on another
    /// machine, or with mapped paths. A relative one may start at a folder above `near`. Empty if there is
    /// none.
    [[nodiscard]] const std::string& find(const std::string& file, std::string_view near) const;

    /// The trimmed line of a file that `find` gave. Empty if the file has been written since `run`.
    [[nodiscard]] std::string source_of(const Frame& frame, std::optional<Instant> run) const;

private:
    [[nodiscard]] std::string search(const std::filesystem::path& file, std::string_view near) const;
    [[nodiscard]] std::string name_of(const std::filesystem::path& file) const;

    std::filesystem::path root_;
    std::filesystem::path start_;  ///< Of the names that it gives.
    bool bounded_ = false;
    bool believed_ = false;
    mutable TextMap<std::string> found_;
};

}  // namespace testtape::failure
