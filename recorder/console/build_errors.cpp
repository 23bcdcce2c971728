#include "recorder/console/build_errors.hpp"

#include <optional>
#include <ranges>
#include <utility>

#include "recorder/console/scan.hpp"

namespace testtape::console {
namespace {

bool is_project_file(std::string_view path) {
    const std::string_view ending = path.substr(path.rfind('.') + 1);
    return contains(path, ".") && (ending.ends_with("proj") || ending == "sln" || ending == "slnx");
}

std::string name_of_project(std::string_view path) {
    const std::string_view file = file_name(path);
    return is_project_file(file) ? std::string(file.substr(0, file.rfind('.'))) : "";
}

std::optional<BuildError> error_in(std::string_view text) {
    constexpr std::string_view mark = ": error ";
    if (!contains(text, mark)) return std::nullopt;
    const std::string_view origin = trim(before(text, mark));
    std::string_view rest = after(text, mark);
    const std::string_view letters = take_all(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    const std::string code = std::string(letters).append(take_all(rest, digits));
    // MSB4181 says that a task failed and logged no error, as that of the tests does when one of them fails.
    if (!rest.starts_with(':') || (!code.empty() && code == letters) || code == "MSB4181")
        return std::nullopt;
    BuildError error{.text = std::string(text),
                     .project = name_of_project(origin),
                     .of_program = code.empty() || code == "MSB3073" || code == "MSB6006"};
    if (const auto open = rest.rfind(" ["); open != npos && rest.ends_with(']') && error.project.empty())
        error.project = name_of_project(before(rest.substr(open + 2, rest.size() - open - 3), "::"));
    const bool of_compiler = origin == "MSBUILD" || origin == "CSC" || origin.ends_with(')');
    if (error.project.empty() && (code.empty() || !of_compiler)) return std::nullopt;
    return error;
}

/// The lines in which a test may have written what it liked.
struct Stretch {
    std::uint32_t first = 0;
    std::uint32_t last = UINT32_MAX;
    bool shows_output = false;  ///< Also of the tests that pass, and at the margin.
    bool has_failure = false;
};

Stretch stretch_of(const Invocation& invocation, bool is_first) {
    const auto of_run = [](const Entry& entry) { return entry.kind >= Kind::banner; };
    const auto& entries = invocation.entries;
    const Entry& first = *std::ranges::find_if(entries, of_run);
    const Entry& last = *std::ranges::find_if(entries | std::views::reverse, of_run);
    Stretch stretch{.first = first.is_opening() || !is_first ? first.line : 0};
    const bool ended = last.kind >= Kind::verdict_passed || last.kind == Kind::listed ||
                       last.is_between(Kind::no_match, Kind::no_tests);
    if (ended) stretch.last = last.line;
    for (const Entry& entry : entries) {
        stretch.shows_output |=
            entry.kind == Kind::passed || entry.kind == Kind::total || entry.kind == Kind::adapter_start;
        stretch.has_failure |= entry.kind == Kind::failed || (entry.tally && entry.tally->failed > 0);
    }
    return stretch;
}

}  // namespace

bool is_build_error(std::string_view text) {
    const auto error = error_in(text);
    return error && (!error->of_program || !error->project.empty());
}

void BuildErrors::take(const Entry& entry) {
    if (entry.kind == Kind::build) last_build_ = entry.line;
    if (entry.kind != Kind::other) lately_.clear();
    const std::string_view text = entry.kind == Kind::other ? trim(entry.text) : "";
    if (auto error = error_in(text)) {
        error->line = entry.line;
        error->at_margin = !entry.text.starts_with(' ');
        error->below_project = below_project_;
        mended_before_.try_emplace(error->project, 0);
        if (lately_.emplace(error->project, error->of_program, error->at_margin, below_project_).second)
            errors_.push_back(std::move(*error));
    } else if (!contains(text, ": warning ")) {
        below_project_ = text.ends_with("s)") && contains(text, " failed with ");
        if (errors_.empty() || !contains(text, " -> ")) return;
        if (const auto project = mended_before_.find(before(text, " -> ")); project != mended_before_.end())
            project->second = last_build_;
    }
}

std::vector<BuildError> BuildErrors::unmended() && {
    std::erase_if(errors_,
                  [&](const BuildError& error) { return error.line < mended_before_[error.project]; });
    return std::move(errors_);
}

const BuildError* first_of_build(const std::vector<BuildError>& errors,
                                 const std::vector<Invocation>& invocations) {
    auto next = invocations.begin();
    std::optional<Stretch> upcoming;
    Stretch latest{.last = 0};
    for (const BuildError& error : errors) {
        for (; next != invocations.end(); ++next) {
            if (!upcoming) upcoming = stretch_of(*next, next == invocations.begin());
            if (upcoming->first > error.line) break;
            latest = *std::exchange(upcoming, std::nullopt);
        }
        if (error.of_program && latest.has_failure) continue;
        // The projects of a solution are still being built while the tests of others run.
        const bool amid_tests = error.line < latest.last;
        if (!amid_tests || error.below_project ||
            (error.at_margin && !error.project.empty() && !latest.shows_output))
            return &error;
    }
    return nullptr;
}

}  // namespace testtape::console
