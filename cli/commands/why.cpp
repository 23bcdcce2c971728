
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "analyzers/explainer.hpp"
#include "analyzers/order/pointers.hpp"
#include "analyzers/reports/answers.hpp"
#include "analyzers/why.hpp"
#include "cli/commands/commands.hpp"
#include "cli/providers.hpp"
#include "cli/question.hpp"
#include "engine/support/text.hpp"
#include "live/reqnroll/selection.hpp"
#include "live/terminal.hpp"
#include "schemas/followed_run.hpp"

namespace testtape::cli {
namespace {

class Why final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("TEST", test_, "A test's full name, a part of it, or X.feature:LINE");
        question_.inputs().declare(arguments);
        question_.declare(arguments, true);
        arguments.flag("--json", json_, "Print JSON");
    }

    Exit run() override {
        Analysis analysis(analyzers());
        const Question question = question_.read(analysis);
        const Report report = question.changes_anything() ? model()->replay(question)
                                                          : with_predictions(analysis.report(), question);
        std::ranges::for_each(report.notices, tell);
        const auto place = feature_place_in(test_);
        auto stories = place ? stories_at(*place, report) : why(test_, report, tell, question.inputs.get());
        order::add_pointers(report, stories);
        print(json_ ? as_json(stories) : as_text(stories));
        return Exit::done;
    }

private:
    /// A list of tests, as a project gives, stands for the run that it would lead to.
    static Report with_predictions(Report report, const Question& question) {
        const auto is_listing = [](const Diagnosis& each) {
            // A recorded command that only listed the tests is what the user asks about.
            const auto& records = each.run.records;
            const bool recorded = !records.empty() && records.front()->provider == run::provider_id &&
                                  records.front()->fact(run::fact::exit_code) != nullptr;
            return each.run.is_listing() && !recorded;
        };
        if (std::ranges::none_of(report.runs, is_listing) || !model()->applies_to(*question.inputs))
            return report;
        for (Diagnosis& predicted : model()->replay(question).runs) {
            if (predicted.replay) continue;
            std::erase_if(report.runs, [&](const Diagnosis& each) {
                return is_listing(each) && each.run.assembly == predicted.run.assembly;
            });
            report.runs.push_back(std::move(predicted));
        }
        report.notices.clear();
        return report;
    }

    std::string test_;
    QuestionFlags question_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_why() { return std::make_unique<Why>(); }

}  // namespace testtape::cli
