#include "live/origin/git.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "analyzers/failure/checkout.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/slices.hpp"
#include "live/origin/shell.hpp"
#include "live/os/child.hpp"
#include "live/os/disk.hpp"
#include "live/os/interrupt.hpp"
#include "schemas/origin.hpp"

namespace testtape::origin {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view nul("\0", 1);

fs::path top_folder() { return failure::repository_of(fs::current_path()); }

/// Null where there is no repository, or no git.
std::unique_ptr<Child> start_git(std::vector<std::string> arguments) try {
    const fs::path top = top_folder();
    const auto git = top.empty() ? std::nullopt : find_program("git");
    if (!git) return nullptr;
    return std::make_unique<Child>(
        CommandLine{*git, std::move(arguments), top, {{"GIT_OPTIONAL_LOCKS", "0"}}});
} catch (const Error& error) {
    verbose("git cannot be asked: {}", error.what());
    return nullptr;
}

std::optional<std::string> answer_of(const std::unique_ptr<Child>& git) {
    constexpr std::chrono::seconds patience(3);
    return git && git->wait(patience) == 0 ? std::optional(git->output()) : std::nullopt;
}

std::string_view take_until(std::string_view& text, std::string_view mark) {
    return before(std::exchange(text, after(text, mark)), mark);
}

bool is_hash(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789abcdef") == npos;
}

/// Where nobody has told git to ignore what builds and runs leave.
bool is_product(std::string_view file) {
    constexpr auto folders =
        std::to_array<std::string_view>({"/bin/", "/obj/", "/TestResults/", "/__pycache__/", "/.testtape"});
    const std::string path = '/' + std::string(file);
    const std::string extension = fs::path(file).extension().string();
    if (is_one_of(extension, {".tape", ".trx", ".log", ".binlog"}) ||
        std::ranges::any_of(folders, [&](auto folder) { return contains(path, folder); }))
        return true;
    const std::string head = extension == ".xml" ? contents_if_any(top_folder() / file).substr(0, 512) : "";
    return contains(head, "<testsuite") || contains(head, "<coverage");
}

std::string table_of_files(std::vector<std::string> files) {
    constexpr std::size_t most_files = 200;
    constexpr std::uintmax_t largest_hashed = 8U << 20U;
    std::string table =
        files.size() > most_files ? row(more_files, std::to_string(files.size() - most_files)) : "";
    files.resize(std::min(files.size(), most_files));
    const fs::path top = top_folder();
    std::vector<std::string> to_hash = {"hash-object", "--"};
    for (std::string& file : files) {
        std::error_code gone;
        const auto written = os::last_write_time(top / file, gone);
        if (std::error_code ignored; !gone && fs::file_size(top / file, ignored) <= largest_hashed) {
            to_hash.push_back(std::move(file));
        } else {
            table +=
                row(file, gone ? std::string(deleted) : fmt::to_string(written.time_since_epoch().count()));
        }
    }
    if (to_hash.size() == 2) return table;
    auto hashes = lines_of(answer_of(start_git(to_hash)).value_or(""));
    std::erase_if(hashes, std::not_fn(is_hash));
    if (hashes.size() + 2 != to_hash.size()) return row(more_files, std::to_string(files.size()));
    for (std::size_t i = 0; i < hashes.size(); ++i) table += row(to_hash[i + 2], hashes[i]);
    return table;
}

}  // namespace

Survey::Survey()
    : status_(start_git({"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
                         "--untracked-files=all"})) {}

Survey::~Survey() = default;

std::vector<Field> Survey::facts() {
    std::vector<Field> all = facts_of_git();
    if (auto own = fact_of_shell()) all.push_back(std::move(*own));
    return all;
}

std::vector<Field> Survey::facts_of_git() try {
    const std::string status = answer_of(std::exchange(status_, nullptr)).value_or("");
    std::string_view entries = after(status, "# branch.oid ");
    const std::string head(take_until(entries, nul));
    if (!is_hash(head)) return {};
    std::vector<std::string> files;
    while (!entries.empty()) {
        std::string_view entry = take_until(entries, nul);
        const std::string_view kind = take_until(entry, " ");
        // The path comes after the words on a changed file, or on one with a conflict.
        for (int words = kind == "1" ? 7 : kind == "u" ? 9 : 0; words > 0; --words) take_until(entry, " ");
        if (kind == "1" || kind == "u" || (kind == "?" && !is_product(entry))) files.emplace_back(entry);
    }
    return {{std::string(commit), head}, {std::string(changed_files), table_of_files(std::move(files))}};
} catch (const Interrupted&) {
    return {};
}

std::optional<run::Changes> between_commits(const std::string& a, const std::string& b) {
    if (!is_hash(a) || !is_hash(b)) return std::nullopt;
    const auto answer = answer_of(start_git({"diff-tree", "-r", "-z", "--no-renames", a, b, "--"}));
    if (!answer) return std::nullopt;
    run::Changes changes;
    // :100644 100644 HASH HASH M, and then the path.
    for (std::string_view rest = *answer; !rest.empty();) {
        std::string_view words = after(after(take_until(rest, nul), " "), " ");
        for (std::string& hash : changes[std::string(take_until(rest, nul))]) {
            hash = take_until(words, " ");
            if (hash.find_first_not_of('0') == npos) hash = deleted;
        }
    }
    return changes;
}

}  // namespace testtape::origin
