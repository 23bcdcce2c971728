#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "analyzers/nunit/filter_study.hpp"
#include "analyzers/nunit/why.hpp"
#include "analyzers/reports/answers.hpp"
#include "analyzers/reports/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/question.hpp"
#include "engine/support/text.hpp"

namespace testtape::cli {
namespace {

class FilterCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.several(
            "EXPR", words_,
            "The filter, and then any inputs: dumps, tapes, a project, a solution or an assembly");
        arguments.several("--for", names_, "Write a filter that runs exactly these tests; inputs may follow");
        arguments.flag("--where", where_, "EXPR is a value of the Where setting");
        question_.declare(arguments, false);
        arguments.flag("--json", json_, "Print JSON");
        arguments.flag("--all", all_, "List every test that would run");
    }

    Exit run() override {
        if (names_.empty() && words_.empty())
            throw Error("give a filter, or --for and the names of tests. See testtape filter --help");
        if (where_ && !names_.empty())
            throw Error("--for writes a filter string, so it does not go with --where");
        names_.empty() ? explain() : write();
        return Exit::done;
    }

private:
    /// Without inputs, the question is put for the newest versions.
    static nunit::Request request_without_tree(const nunit::Changes& changes) {
        return changes.applied_to({.framework = {{4, 6}}});
    }

    [[nodiscard]] FilterReport read(const std::string& text, const nunit::Request& request,
                                    const nunit::Tree* tree) const {
        return where_ ? nunit::explain_where(text, request, tree)
                      : nunit::explain_filter(text, request, tree);
    }

    void explain() {
        const std::string text(trim(words_.front()));
        if (text.empty()) throw Error("the filter is empty, which runs every test");
        question_.inputs().set({words_.begin() + 1, words_.end()});
        nunit::Changes changes = question_.changes();
        changes.filter = where_ ? "" : nunit::filter_named(text);
        if (where_)
            changes.values.push_back(nunit::setting_named(fmt::format("{}={}", nunit::setting::where, text)));
        const auto studies = words_.size() > 1 ? question_.studies(changes) : std::vector<nunit::Study>();

        FilterReport filter =
            studies.empty() ? read(text, request_without_tree(changes), nullptr) : FilterReport();
        Report report;
        for (const nunit::Study& study : studies) {
            filter.add(read(text, study.derivation->request, &study.derivation->tree()));
            report.runs.push_back(nunit::diagnose(study));
        }
        if (json_) return write_json(filter, report, print);
        print(as_text(filter));
        if (!report.runs.empty())
            print("\n" + as_text(report, {.all = all_, .executed = true, .colour = wants_colour()}));
    }

    void write() {
        // Inputs and names run together after --for, and only the first name cannot be a file.
        const auto is_input = [](const std::string& word) {
            std::error_code ignored;
            return word == "-" || dotnet::is_target(word) || word.ends_with(".dump") ||
                   word.ends_with(".tape") || std::filesystem::exists(word, ignored);
        };
        const auto inputs = std::stable_partition(names_.begin() + 1, names_.end(), std::not_fn(is_input));
        words_.insert(words_.end(), inputs, names_.end());
        names_.erase(inputs, names_.end());
        question_.inputs().set(words_);
        nunit::Changes changes = question_.changes();
        changes.filter = "";
        const std::string filter = words_.empty() ? nunit::filter_for(names_, request_without_tree(changes))
                                                  : write_for(question_.studies(changes));
        if (words_.empty())
            tell("no tests were given, so this was tried on these names alone. Add the project to prove it");
        if (const std::string advice = nunit::msbuild_advice(filter); !advice.empty()) tell(advice);
        print(json_ ? as_json(read(filter, request_without_tree(changes), nullptr), {})
                    : (prints_to_terminal() ? printable(filter) : filter) + "\n");
    }

    [[nodiscard]] std::string write_for(const std::vector<nunit::Study>& studies) const {
        std::vector<std::string_view> known;
        for (const nunit::Study& study : studies)
            std::ranges::copy(nunit::test_names(study), std::back_inserter(known));
        std::vector<std::string> wanted;

        for (const std::string& name : names_) {
            const bool exact = std::ranges::count(known, name) > 0;
            const auto group = exact ? std::vector<std::string>() : nunit::tests_in_group(name, studies);
            wanted.insert(wanted.end(), group.begin(), group.end());
            if (group.empty()) wanted.emplace_back(tests_meant(name, known, 1).front());
        }
        if (!std::ranges::all_of(studies,
                                 [](const nunit::Study& study) { return study.derivation->known.whole; })) {
            tell(
                "the dump shows only some of the tests, so this is not proven. Add the D_ dump, or name the "
                "project");
        }
        return nunit::filter_for(wanted, studies);
    }

    std::vector<std::string> words_;
    std::vector<std::string> names_;
    Question question_;
    bool where_ = false;
    bool json_ = false;
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_filter() { return std::make_unique<FilterCommand>(); }

}  // namespace testtape::cli
