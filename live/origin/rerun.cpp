#include "live/origin/rerun.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "engine/support/slices.hpp"
#include "recorder/secrets/arguments.hpp"
#include "schemas/origin.hpp"

namespace testtape::origin {
namespace {

enum class Role : std::uint8_t { none, target, choice, option };

struct Flag {
    std::string_view names;  ///< With blanks between. One that ends in `*` stands for all that start so.
    Role role;
    bool also_foreign = false;  ///< It means the same after `--`.
};

/// Any other is an option.
constexpr auto known_flags = std::to_array<Flag>({
    // One test runs the same without what picks others, shares them out, or says what becomes of results.
    {"--category --trait --test --failed --affected --shard --history --budget --shuffle -j* --jobs "
     "--strategy --in-order --failures-first "
     "--retries --fail-fast --watch* --force --json --all --junit --verbose -v --verbosity -d --diag "
     "--nologo "
     "-l --logger --collect --blame* --no-build --no-restore",
     Role::none},
    {"--results-directory --report-* --coverage* --coverlet* --hangdump* --crash* --retry-failed-* "
     "--maximum-failed-tests --minimum-expected-tests",
     Role::none, true},
    {"--project --solution --test-modules --root-directory", Role::target},
    // A filter stays, since it takes the place of the project's own, which may leave the test out.
    {"--filter -f --framework --target-framework --step --state", Role::choice},
});

bool is_among(std::string_view word, std::string_view names) {
    for (; !names.empty(); names = after(names, " ")) {
        const std::string_view name = before(names, " ");
        if (name.ends_with('*') ? word.starts_with(before(name, "*")) : word == name) return true;
    }
    return false;
}

bool is_flag(std::string_view word) {
    return word.starts_with('-') || word.starts_with('@') || (word.starts_with('/') && contains(word, ":"));
}

/// Of a flag with its values.
Role role_of(std::span<const std::string> words, bool foreign) {
    const std::string_view flag =
        std::string_view(words.front()).substr(0, words.front().find_first_of("=:"));
    const std::string& value = words.back();
    for (const auto& [names, role, also_foreign] : known_flags) {
        if ((also_foreign || !foreign) && is_among(flag, names)) return role;
    }
    const bool is_idle =
        (is_among(flag, "-o --output") && value.ends_with(".tape")) ||
        (flag == "--timeout" && contains("smh", value.substr(value.empty() ? 0 : value.size() - 1))) ||
        (contains(value, "CollectCoverage=") && !contains(value, ";"));
    return is_idle ? Role::none : Role::option;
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
    bool foreign = false;
    const auto is_target = [&](const std::string& word) {
        return !foreign && std::ranges::count(targets, word) > 0;
    };
    for (auto word = words.begin(); word != words.end();) {
        const auto ends_values = [&](const std::string& next) {
            return is_flag(next) || (foreign ? contains(next, "=")
                                             : is_target(next) && !is_among(*word, "--project --solution"));
        };
        const std::span group(word,
                              is_target(*word) ? word + 1 : std::find_if(word + 1, words.end(), ends_values));
        foreign |= *word == "--";
        const Role role = is_target(*word) ? Role::target : role_of(group, foreign);
        std::vector<std::string>& kept = role == Role::target   ? targets_
                                         : role == Role::choice ? choice_
                                                                : options_;
        if (role != Role::none) kept.insert(kept.end(), group.begin(), group.end());
        word += std::ssize(group);
    }
    if (!options_.empty() && options_.back() == "--") options_.pop_back();
}

std::vector<Field> Rerun::facts(const std::vector<std::string>& place, const std::string& variant) const {
    if (!known_) return {};
    std::error_code ignored;
    return {{std::string(rerun), "testtape run" + words_text(place.empty() ? targets_ : place) +
                                     (variant.empty() ? "" : " --target-framework " + shell_quoted(variant)) +
                                     std::string(any_test) + words_text(choice_) + words_text(options_)},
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
