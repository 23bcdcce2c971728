#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/run/origin.hpp"
#include "engine/contracts/values.hpp"

namespace testtape {
class Child;
}

// What git knows of the repository around the current folder. Nothing here changes it, or fails a command.

namespace testtape::origin {

/// Asks for the commit and the changed files, while the caller gets on with other work.
class Survey {
public:
    Survey();
    Survey(const Survey&) = delete;
    Survey& operator=(const Survey&) = delete;
    Survey(Survey&&) = delete;
    Survey& operator=(Survey&&) = delete;
    ~Survey();

    /// Once: origin::commit and changed_files, unless git gives no answer in time, and origin::shell.
    std::vector<Field> facts();

private:
    std::vector<Field> facts_of_git();

    std::unique_ptr<Child> status_;
};

/// As run::CommitChanges.
std::optional<run::Changes> between_commits(const std::string& a, const std::string& b);

}  // namespace testtape::origin
