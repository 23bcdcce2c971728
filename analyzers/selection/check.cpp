#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "analyzers/catalogue.hpp"
#include "analyzers/selection/repair.hpp"
#include "analyzers/selection/study.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"

namespace testtape::selection {
namespace {

/// The search for what was meant reads every name, so it is made for only so many clauses of a filter.
constexpr std::size_t most_examined = 8;

/// A place at which the filter does not fit the tests.
struct Misfit {
    TextRange where;
    std::string message;
    std::string cause;
    std::optional<std::string> mended;  ///< The text for `where`.
    Hits meant;                         ///< The tests that have the nearest thing.
    Severity severity = Severity::note;
};

/// What the runs that share a filter have in common.
struct Company {
    std::set<std::string> live;  ///< The clauses, in words, that have hits in any of them.
    std::set<std::string> told;
    bool selects = false;
};

template <class Word>
std::string some_of(std::vector<Word> words) {
    constexpr std::size_t most_named = 8;
    const bool more = words.size() > most_named;
    words.resize(std::min(words.size(), most_named));
    return fmt::format("{}{}", fmt::join(words, ", "), more ? " and more" : "");
}

std::string lack_of(Clause clause, Index& index) {
    const auto properties = index.properties_like(clause.property);
    if (properties.empty()) {
        const auto traits = index.traits();
        return fmt::format("no test has a trait named {}{}", clause.property.text(),
                           traits.empty() ? ", or any other" : " (there is only " + some_of(traits) + ")");
    }
    clause.negated = false;
    std::string lack = "there is no test for which " + clause.in_words();
    if (std::ranges::count(index.names(), properties.front()) > 0) return lack;
    return fmt::format("{} (there is only {})", lack,
                       some_of(index.values({clause.property, Pattern::any()})));
}

class Examination {
public:
    Examination(const Study& study, Company& company)
        : suite_(&study.suite), prediction_(&study.prediction), company_(&company) {}

    std::optional<Finding> finding() && {
        const std::vector<Clause>& clauses = prediction_->filter.clauses;
        for (std::size_t i = 0, examined = 0; i < clauses.size() && examined < most_examined; ++i) {
            if (!prediction_->hits[i].empty()) continue;
            ++examined;
            examine(clauses[i]);
        }
        examine_joints(prediction_->filter.root);
        if (misfits_.empty()) return std::nullopt;
        const Severity gravest = std::ranges::max_element(misfits_, {}, &Misfit::severity)->severity;
        std::ranges::stable_sort(misfits_, std::greater(), &Misfit::severity);
        // Where nothing is selected, each of them may be why.
        if (company_->selects)
            std::erase_if(misfits_, [&](const Misfit& each) { return each.severity < gravest; });
        Finding finding{.code = rule::filter_fits,
                        .severity = gravest,
                        .message = misfits_.front().message,
                        .cause = misfits_.front().cause,
                        .step = "Explore"};
        for (const Misfit& more : std::span(misfits_).subspan(1)) {
            finding.message += "; " + more.message;
            finding.cause += ". Also, " + more.cause;
        }
        if (!offer(mended_text(), finding) && size_of(prediction_->matched) == 0) offer_anew(finding);
        return finding;
    }

private:
    [[nodiscard]] std::string_view text_at(TextRange where) const {
        return trim(where.in(prediction_->text));
    }

    [[nodiscard]] std::string idle_at(TextRange where, bool excludes) const {
        return fmt::format("{} in the filter {} no test", text_at(where), excludes ? "excludes" : "matches");
    }

    void examine(const Clause& clause) {
        if (!clause.remedy.empty())
            return misfits_.push_back({clause.where,
                                       "the path in the filter is too short",
                                       clause.flaw,
                                       clause.remedy,
                                       {},
                                       Severity::warning});
        Index& index = prediction_->index;
        const auto repair = repair_of(clause, index);
        // Another assembly has such tests. That excuses all but a framework's other word for the property.
        const bool renamed =
            repair && repair->sure && repair->clause.property.text() != clause.property.text();
        if (company_->live.contains(clause.in_words()) && !renamed) return;
        if (!company_->told.insert(clause.in_words()).second && !repair) return;
        Misfit misfit{clause.where, idle_at(clause.where, clause.negated),
                      clause.flaw.empty() ? lack_of(clause, index) : clause.flaw};
        if (repair) {
            Clause plain = repair->clause;
            plain.negated = false;
            misfit.meant = index.hits(plain);
            misfit.mended = prediction_->dialect.spelt(repair->clause, text_at(clause.where));
            misfit.cause +=
                fmt::format(". For {}, {}", counted(misfit.meant.size(), "test"), plain.in_words());
            if (const std::string typed = clause.value.text();
                typed != plain.value.text() && equal_ignoring_case(typed, plain.value.text()))
                misfit.cause += ", and letter case counts here";
            if (repair->sure || (!company_->selects && !clause.negated)) misfit.severity = Severity::warning;
        }
        misfits_.push_back(std::move(misfit));
    }

    /// `Category!=A|Category!=B` holds for every test, and `Category=A&Category=B` for none.
    void examine_joints(const Term& term) {
        const std::vector<Clause>& clauses = prediction_->filter.clauses;
        for (const Term& operand : term.operands) examine_joints(operand);
        const bool excludes = term.kind == Term::Kind::any;
        const auto is_alike = [&](const Term& operand) {
            return operand.kind == Term::Kind::clause && !prediction_->hits[operand.clause].empty() &&
                   clauses[operand.clause].negated == excludes &&
                   clauses[operand.clause].property.text() ==
                       clauses[term.operands.front().clause].property.text();
        };
        if (term.operands.size() < 2 || !std::ranges::all_of(term.operands, is_alike) ||
            (!excludes && company_->selects))
            return;
        if (size_of(holders(term, prediction_->filter, prediction_->hits, suite_->size)) !=
            (excludes ? suite_->size : 0))
            return;
        TextRange where{clauses[term.operands.front().clause].where.begin,
                        clauses[term.operands.back().clause].where.end};
        if (where.begin >= where.end || misfits_.size() > most_examined) return;
        // In `(A)&(B)`, the outer brackets belong to no clause.
        const std::string_view text = prediction_->text;
        if (text.substr(0, where.begin).ends_with('(') && text.substr(where.end).starts_with(')') &&
            contains(before(where.in(text), "("), ")"))
            where = {where.begin - 1, where.end + 1};
        std::string mended(where.in(prediction_->text));
        for (const auto& [both, either] : {std::pair("&", "|"), {" and ", " or "}})
            mended = excludes ? replaced(mended, either, both) : replaced(mended, both, either);
        misfits_.push_back({where,
                            idle_at(where, excludes),
                            excludes
                                ? "with \"or\" between exclusions, only a test that has all the values is "
                                  "left out, and none has"
                                : "with \"and\" between them, a test must have all the values, and none has",
                            mended,
                            {},
                            Severity::warning});
    }

    [[nodiscard]] std::string mended_text() {
        std::ranges::sort(misfits_, std::greater(), [](const Misfit& each) { return each.where.begin; });
        std::string text = prediction_->text;
        std::size_t untouched = text.size();
        for (const Misfit& each : misfits_) {
            if (!each.mended || each.where.end > untouched) continue;
            untouched = each.where.begin;
            text.replace(each.where.begin, each.where.end - each.where.begin, *each.mended);
        }
        return text;
    }

    /// A name in the wrong part of a path cannot be mended in its place.
    void offer_anew(Finding& finding) const {
        const auto named = std::ranges::count(prediction_->filter.clauses, "", &Clause::remedy);
        TestSet wanted(suite_->size);
        for (const Misfit& each : misfits_) {
            for (const std::uint32_t test : each.meant) wanted[test] = true;
        }
        if (named != 1 || !prediction_->dialect.write || size_of(wanted) == 0) return;
        for (const std::string& text : prediction_->dialect.write(*suite_, wanted)) {
            if (Prediction(*suite_, text).matched == wanted && offer(text, finding)) return;
        }
    }

    /// Only if it changes what runs, and leaves fewer clauses without hits.
    bool offer(const std::string& text, Finding& finding) const {
        constexpr std::size_t longest = 1000;
        if (text == prediction_->text || text.size() > std::max(longest, 2 * prediction_->text.size()))
            return false;
        const Prediction after(*suite_, text);
        const auto idle = [](const Prediction& one) { return std::ranges::count(one.hits, Hits()); };
        const bool of_joints =
            std::ranges::all_of(misfits_, [](const Misfit& each) { return each.meant.empty(); });
        if (after.refusal || (idle(after) >= idle(*prediction_) && !of_joints)) return false;
        const TestSet before = prediction_->running();
        const TestSet running = after.running();
        const std::size_t count = size_of(running);
        if (running == before || count == 0) return false;
        for (std::size_t test = 0; test < suite_->size; ++test) {
            if (running[test] != before[test]) finding.tests.push_back(title_of(suite_->test_at(test)));
        }
        finding.fixes.push_back({"use  " + retyped(after.dialect.as_arguments(text)),
                                 {{"filter", text}},
                                 fmt::format("simulated: {} of the {} {}", grouped(count),
                                             counted(suite_->size, "test"), count == 1 ? "runs" : "run"),
                                 true});
        return true;
    }

    const Suite* suite_;
    const Prediction* prediction_;
    Company* company_;
    std::vector<Misfit> misfits_;
};

/// The filter, or else the list that it was held against.
std::vector<Evidence> evidence_of(std::string_view filter, const TestRun& run) {
    for (const Record* record : run.records) {
        for (const auto& [stage, stated] : record->filters) {
            if (stated.text == filter) return {record->at(stated.line, "the filter is " + stated.text)};
        }
    }
    for (const Record* record : run.records) {
        if (!record->found.empty()) return {record->at(record->found.front().line, "the list of tests")};
    }
    return {};
}

}  // namespace

void check_filters(const std::vector<Checked>& runs) {
    TextMap<Company> companies;
    for (const auto& [study, diagnosis] : runs) {
        const Prediction& prediction = study->prediction;
        Company& company = companies[prediction.text];
        company.selects = company.selects || size_of(prediction.matched) > 0;
        for (std::size_t i = 0; i < prediction.hits.size() && runs.size() > 1; ++i) {
            if (!prediction.hits[i].empty()) company.live.insert(prediction.filter.clauses[i].in_words());
        }
    }
    for (const auto& [study, diagnosis] : runs) {
        // An adapter's own rules say more about a filter that it misreads.
        if (study->suite.size == 0 || diagnosis->find(rule::dialects_agree) != nullptr) continue;
        if (Finding* none = diagnosis->find(rule::tests_ran);
            none != nullptr && none->cause.empty() && !study->prediction.text.empty() &&
            !study->prediction.refusal && size_of(study->prediction.matched) == 0)
            none->cause =
                "the filter leaves out every test. For the first, " + study->prediction.filter_reason(0);
        try {
            auto finding = Examination(*study, companies[study->prediction.text]).finding();
            if (finding) {
                finding->evidence = evidence_of(study->prediction.text, diagnosis->run);
                diagnosis->findings.push_back(std::move(*finding));
            }
        } catch (const Unpredictable& doubt) {
            diagnosis->undetermined.push_back({rule::filter_fits, doubt.what()});
        }
        std::ranges::stable_sort(diagnosis->findings, std::greater(), &Finding::severity);
    }
}

}  // namespace testtape::selection
