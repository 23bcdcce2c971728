#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "live/generations/listing.hpp"
#include "live/os/file_lock.hpp"

namespace testtape::generations {

/// The files of a suite as one run has them: a copy of their folder, which no build changes. It lies beside
/// that folder, so that whatever is above the one is above the other. Any number of threads and processes may
/// have one of the same folder.
class Generation {
public:
    /// With `in_place`, or where nothing can be made beside the folder, it is the folder itself. Removes the
    /// copies that killed runs have left. Throws Error.
    Generation(Plan plan, bool in_place);
    Generation(const Generation&) = delete;
    Generation& operator=(const Generation&) = delete;
    Generation(Generation&&) = delete;
    Generation& operator=(Generation&&) = delete;
    ~Generation();

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// Of the content, but for the files that tests have added.
    [[nodiscard]] const std::string& hash() const { return hash_; }

    /// Gives the original folder what the tests have written, unless a build has changed that file meanwhile.
    /// Returns a line for each file that it could not take.
    [[nodiscard]] std::vector<std::string> hand_back();

private:
    void claim_a_place();
    bool copy();
    void discard();
    /// Whether it is new.
    [[nodiscard]] bool hand_back(const std::filesystem::path& file, const Stamp& stamp) const;

    Plan plan_;
    std::filesystem::path folder_;
    std::optional<FileLock> lease_;  ///< Nothing for a run in place.
    Listing original_;
    Listing copied_;
    std::string hash_;
    bool is_only_copy_ = false;  ///< Of something that the tests wrote.
};

/// Those of the plan's folder that tests have not added.
std::vector<std::filesystem::path> built_files(const Plan& plan);

}  // namespace testtape::generations
