#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/diagnosis.hpp"

namespace testtape::run {

/// One of schemas/origin.hpp; empty if the evidence lacks it.
std::string_view origin_fact(const TestRun& run, std::string_view name);

/// Among Origin::settings.
inline constexpr std::string_view options_name = "options of the command";

using Table = std::map<std::string, std::string>;

/// What a tape of `run` or `record` says of the code that a run tested. Other evidence leaves it empty.
struct Origin {
    std::string commit;
    Table changed_files;
    Table assemblies;
    Table packages;
    Table settings;

    explicit Origin(const Diagnosis& diagnosis);

    [[nodiscard]] bool is_known() const {
        return !commit.empty() || !assemblies.empty() || !packages.empty();
    }

    /// `commit 1a2b3c4, with 2 changed files`
    [[nodiscard]] std::string in_words() const;
};

/// The two values of each name that two tables differ in. One that a table lacks is empty.
using Changes = std::map<std::string, std::array<std::string, 2>>;

Changes changes_between(const Table& a, const Table& b);

/// The files that differ between two commits, as in origin::changed_files; nothing if that cannot be told.
using CommitChanges = std::function<std::optional<Changes>(const std::string& a, const std::string& b)>;

struct CodeChange {
    std::array<std::string, 2> commits;
    std::vector<std::string> files;
    std::vector<std::string> assemblies;
    bool all_files = false;  ///< No other file that git sees differs.

    CodeChange() = default;
    CodeChange(const Origin& a, const Origin& b, const CommitChanges& between_commits);

    /// Whether it may change what a test does.
    [[nodiscard]] bool matters() const { return matters_; }

    /// A sentence, with at most so many names in each list; empty if nothing is known to differ.
    [[nodiscard]] std::string in_words(std::size_t most) const;

private:
    bool matters_ = false;
};

}  // namespace testtape::run
