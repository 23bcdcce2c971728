#include "live/origin/rerun.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "engine/support/slices.hpp"
#include "recorder/secrets/arguments.hpp"
#include "schemas/origin.hpp"

namespace testtape::origin {
namespace {

// These choose tests, share them out, or say what becomes of the results. One test runs the same without
// them.
constexpr std::string_view with_value =
    " --category --trait --test --shard --history --budget -j --jobs --strategy --retries -o --output "
    "--junit "
    "--watch-pattern -l --logger --results-directory --collect --minimum-expected-tests ";
constexpr std::string_view without_value =
    " --failed --affected --shuffle --fail-fast --force --json --all --verbose --watch --coverage --no-build "
    "--no-restore --nologo ";

bool is_among(std::string_view flag, std::string_view flags) {
    return !contains(flag, " ") && contains(flags, ' ' + std::string(flag) + ' ');
}

/// `--logger` of `--logger:trx`, and `-j` of `-j4`.
std::string_view flag_in(std::string_view word) {
    return word.starts_with("-j") ? "-j" : word.substr(0, word.find_first_of("=:"));
}

std::string words_text(std::span<const std::string> words) {
    std::string text;
    for (const std::string& word : words) text += ' ' + shell_quoted(word);
    return text;
}

std::string project_of(const run::Suite& suite) {
    for (const EventBody& statement : suite.statements) {
        if (const auto* fact = std::get_if<Fact>(&statement); fact != nullptr && fact->name == project)
            return fact->value;
    }
    return {};
}

}  // namespace

Rerun::Rerun(std::vector<std::string> words, const std::vector<std::string>& targets) : known_(true) {
    words = secrets::note_arguments(std::move(words));
    const auto foreign = std::ranges::find(words, "--");
    for (auto word = words.begin(); word != foreign; ++word) {
        const std::string_view flag = flag_in(*word);
        const bool value_follows = flag == *word && word + 1 != foreign;
        if (flag == "--filter") {
            // It takes the place of the project's own, which may leave the test out.
            filter_.assign(word, word + (value_follows ? 2 : 1));
        } else if (std::ranges::count(targets, *word) > 0) {
            targets_.push_back(*word);
        } else if (!is_among(flag, with_value) && !is_among(flag, without_value)) {
            options_.push_back(*word);
        }
        if (value_follows && (flag == "--filter" || is_among(flag, with_value) ||
                              (flag == "--shuffle" && parse_integer(word[1]))))
            ++word;
    }
    options_.insert(options_.end(), foreign, words.end());
}

std::vector<Field> Rerun::facts(const std::vector<std::string>& place, const std::string& variant) const {
    if (!known_) return {};
    std::error_code ignored;
    return {{std::string(rerun), "testtape run" + words_text(place.empty() ? targets_ : place) +
                                     (variant.empty() ? "" : " --target-framework " + shell_quoted(variant)) +
                                     std::string(any_test) + words_text(filter_) + words_text(options_)},
            {std::string(rerun_folder), std::filesystem::current_path(ignored).string()},
            {std::string(options), std::string(trim(words_text(options_)))}};
}

void Rerun::state_in(std::span<run::Suite> suites) const {
    std::map<std::string, std::set<std::string>> variants;
    for (const run::Suite& suite : suites) variants[project_of(suite)].insert(suite.variant);
    for (run::Suite& suite : suites) {
        const std::string own = project_of(suite);
        const auto place =
            variants.size() > 1 && !own.empty() ? std::vector{own} : std::vector<std::string>();
        for (auto& [name, value] :
             facts(place, !own.empty() && variants[own].size() > 1 ? suite.variant : "")) {
            if (!value.empty())
                suite.statements.emplace_back(Fact{std::string(run::group), name, std::move(value)});
        }
    }
}

}  // namespace testtape::origin
