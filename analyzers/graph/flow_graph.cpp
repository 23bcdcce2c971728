#include "analyzers/graph/flow_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "analyzers/graph/groups.hpp"
#include "analyzers/graph/label.hpp"
#include "analyzers/reports/wording.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

struct Paint {
    std::string_view fill;
    std::string_view ink;
};

constexpr Paint plain{"#ffffff", "#57606a"};
constexpr Paint grey{"#f3f4f6", "#6e7781"};
constexpr Paint green{"#e6f6ea", "#1a7f37"};
constexpr Paint amber{"#fff6d6", "#9a6700"};
constexpr Paint red{"#ffebe9", "#cf222e"};
constexpr Paint blue{"#ddf0ff", "#0b5cad"};

constexpr Label::Style faint{.colour = grey.ink, .size = 9};

Paint paint_of(Severity severity) {
    if (severity == Severity::error) return red;
    return severity == Severity::warning ? amber : grey;
}

Paint paint_of(TestGroup::Tone tone) {
    switch (tone) {
        case TestGroup::Tone::good: return green;
        case TestGroup::Tone::odd: return amber;
        case TestGroup::Tone::bad: return red;
        case TestGroup::Tone::neutral: break;
    }
    return grey;
}

/// The end of a name tells more than its namespace does.
std::string tail_of(std::string_view name) {
    constexpr std::size_t room = 44;
    bool cut = false;
    for (auto dot = name.find('.'); length_in_characters(name) > room && dot < name.find('(');
         dot = name.find('.')) {
        name.remove_prefix(dot + 1);
        cut = true;
    }
    return fmt::format("{}{}", cut ? "…" : "", name);
}

std::string group_label(const TestGroup& group) {
    constexpr std::size_t most_named = 2;
    const Paint paint = paint_of(group.tone);
    Label label;
    label.row(fmt::format("{} {}", grouped(group.tests.size()), group.title),
              {.colour = paint.ink, .size = 12, .bold = true}, 56);
    if (group.failures > 0)
        label.row(fmt::format("{} failed:", grouped(group.failures)),
                  {.colour = red.ink, .size = 10, .bold = true});
    // Under the heading of the failures, only they are named.
    const std::size_t listed = group.failures > 0 ? group.failures : group.tests.size();
    const std::size_t named = listed <= most_named + 1 ? listed : most_named;
    for (std::size_t i = 0; i < named; ++i) {
        label.row(tail_of(group.tests[i]->name),
                  {.colour = group.failures > 0 ? red.ink : plain.ink, .size = 9}, 50, 1);
    }
    if (named < listed) label.row(fmt::format("and {} more", grouped(listed - named)), faint);
    if (listed < group.tests.size())
        label.row(fmt::format("and {} that did not fail", grouped(group.tests.size() - listed)), faint);
    return label.boxed(paint.fill, paint.ink, group.tone == TestGroup::Tone::bad ? 2 : 1);
}

std::string finding_label(const Finding& finding) {
    const Paint paint = paint_of(finding.severity);
    return Label()
        .row(fmt::format("{}: {}", name_of(finding.severity), finding.code), {.colour = paint.ink, .size = 9})
        .row(finding.message, {.colour = paint.ink, .size = 12, .bold = true}, 34)
        .row(finding.cause, {.size = 10}, 44, 6)
        .boxed(paint.fill, paint.ink, 2);
}

std::string decision_label(const Decision& decision) {
    std::string cells;
    for (std::size_t i = 0; i < decision.branches.size(); ++i) {
        const bool taken = decision.taken == i;
        cells += Label::cell(decision.branches[i],
                             {.colour = taken ? "#ffffff" : "#8c959f", .size = 9, .bold = taken},
                             taken ? fmt::format(R"(bgcolor="{}")", blue.ink) : "");
    }
    return Label()
        .row(decision.question, {.colour = blue.ink, .size = 9})
        .cells(cells)
        .boxed(blue.fill, blue.fill);
}

class RunDrawing {
public:
    RunDrawing(const Diagnosis& diagnosis, std::size_t number, std::string& dot)
        : diagnosis_(&diagnosis), number_(number), dot_(&dot) {}

    void draw() {
        write("subgraph cluster_{} {{\ncolor=white\n", number_);
        chain(title_label());
        for (const Finding& finding : diagnosis_->findings) {
            if (finding.follows.empty() && !has_step(diagnosis_->run.steps, finding.step))
                chain(finding_label(finding));
        }
        for (const ChainStep& step : diagnosis_->run.steps) draw(step);
        flush_minor_steps();
        if (!diagnosis_->undetermined.empty()) chain(undetermined_label());
        write("}}\n");
    }

private:
    template <class... Values>
    void write(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(*dot_), format, std::forward<Values>(values)...);
    }

    static bool has_step(const std::vector<ChainStep>& steps, std::string_view name) {
        return std::ranges::any_of(
            steps, [&](const ChainStep& s) { return s.name == name || has_step(s.steps, name); });
    }

    std::string node(std::string_view label, bool in_chain = false) {
        std::string id = fmt::format("r{}n{}", number_, ++nodes_);
        write("{} [label={}{}]\n", id, label, in_chain ? fmt::format(" group=chain{}", number_) : "");
        return id;
    }

    void chain(std::string_view label) {
        std::string id = node(label, true);
        if (!last_.empty()) write("{} -> {} [weight=100{}]\n", last_, id, nodes_ == 2 ? " style=invis" : "");
        last_ = std::move(id);
    }

    [[nodiscard]] std::string title_label() const {
        const auto& run = diagnosis_->run;
        const auto& headline = diagnosis_->headline;
        const auto& findings = diagnosis_->findings;
        const auto& undetermined = diagnosis_->undetermined;
        Label label;
        label.row(run.assembly.empty() ? "(assembly not named)" : run.assembly, {.size = 16, .bold = true},
                  44, 1);
        for (const std::string& phrase : headline) label.row(phrase, {.size = 11}, 60);
        if (findings.empty() && undetermined.empty())
            label.row("no findings", {.colour = green.ink, .size = 12, .bold = true});
        return label.boxed(plain.fill, plain.fill);
    }

    [[nodiscard]] std::string undetermined_label() const {
        const auto& open = diagnosis_->undetermined;
        return Label()
            .row(counted(open.size(), "check is undetermined", "checks are undetermined"),
                 {.colour = grey.ink, .bold = true})
            .row("needs " + open.front().needs, faint, 54)
            .boxed(grey.fill, grey.fill);
    }

    [[nodiscard]] std::vector<const Finding*> findings_at(const ChainStep& step) const {
        std::vector<const Finding*> findings;
        for (const Finding& finding : diagnosis_->findings) {
            if (finding.step == step.name && finding.follows.empty()) findings.push_back(&finding);
        }
        return findings;
    }

    static std::string timing_of(const ChainStep& step) {
        if (step.known != Known::recorded) return std::string(name_of(step.known));
        return step.duration ? duration_text(*step.duration) : "";
    }

    void draw(const ChainStep& step) {
        const auto told = std::ranges::find(diagnosis_->story, step.name, &StoryLine::step);
        const auto findings = findings_at(step);
        if (told == diagnosis_->story.end() && findings.empty()) {
            const std::string timing = timing_of(step);
            minor_steps_.push_back(timing.empty() ? step.name : fmt::format("{} ({})", step.name, timing));
        } else {
            flush_minor_steps();
            const StoryLine* line = told != diagnosis_->story.end() ? &*told : nullptr;
            chain(step_label(step, line, findings));
            draw_findings(findings);
            if (line != nullptr) draw_groups(line->settles);
            for (const Decision& decision : step.decisions) chain(decision_label(decision));
        }
        for (const ChainStep& inner : step.steps) draw(inner);
    }

    /// Steps with nothing to tell share one small box.
    void flush_minor_steps() {
        if (minor_steps_.empty()) return;
        Label label;
        for (const std::string& name : minor_steps_) label.row(name, faint);
        chain(label.boxed(grey.fill, grey.fill));
        minor_steps_.clear();
    }

    [[nodiscard]] std::string step_label(const ChainStep& step, const StoryLine* told,
                                         const std::vector<const Finding*>& findings) const {
        const bool faulty = !findings.empty() && findings.front()->severity != Severity::note;
        const Paint paint = faulty ? paint_of(findings.front()->severity) : plain;
        Label label;
        label.row(step.name,
                  {.colour = faulty ? paint.ink : Label::Style().colour, .size = 13, .bold = true});
        if (told != nullptr) {
            const bool request = told == &diagnosis_->story.front() && told->label != step.name;
            label.row(request ? fmt::format("{}: {}", told->label, told->what) : told->what, {.size = 11})
                .row(told->result, {.size = 11, .bold = true});
        }
        for (const Detail& detail : diagnosis_->run.details) {
            if (detail.value && detail.step == step.name)
                label.row(fmt::format("{}: {}", in_words(detail.name), *detail.value), faint, 54);
        }
        label.row(timing_of(step), faint);
        if (!step.finished && step.steps.empty())
            label.row("did not finish", {.colour = red.ink, .size = 11, .bold = true});
        return label.boxed(paint.fill, paint.ink, faulty ? 3 : 1);
    }

    /// Several boxes as one node, so that they stay beside their step.
    static std::string stacked(const std::vector<std::string>& boxes) {
        std::string rows;
        for (const std::string& box : boxes)
            rows += fmt::format("<tr><td>{}</td></tr>", box.substr(1, box.size() - 2));
        return fmt::format(R"(<<table border="0" cellspacing="3" cellpadding="0">{}</table>>)", rows);
    }

    void draw_findings(const std::vector<const Finding*>& findings) {
        if (findings.empty()) return;
        std::vector<std::string> boxes;
        boxes.reserve(findings.size());
        for (const Finding* finding : findings) boxes.push_back(finding_label(*finding));
        const std::string id = node(stacked(boxes));
        write("{{rank=same; {} -> {} [color=\"{}\" penwidth=2 minlen=2]}}\n", id, last_,
              paint_of(findings.front()->severity).ink);
    }

    void draw_groups(StoryLine::Settles settles) {
        if (settles == StoryLine::Settles::nothing) return;
        const TestRun& run = diagnosis_->run;
        const auto groups =
            settles == StoryLine::Settles::execution ? groups_by_execution(run) : groups_by_reporting(run);
        if (groups.empty()) return;
        std::vector<std::string> boxes;
        boxes.reserve(groups.size());
        for (const TestGroup& group : groups) boxes.push_back(group_label(group));
        const std::string id = node(stacked(boxes));
        write("{{rank=same; {} -> {} [style=dashed minlen=2]}}\n", last_, id);
    }

    const Diagnosis* diagnosis_;
    std::size_t number_;
    std::string* dot_;
    std::size_t nodes_ = 0;
    std::string last_;  ///< The node at the end of the chain.
    std::vector<std::string> minor_steps_;
};

}  // namespace

std::string as_dot(std::span<const Diagnosis> runs) {
    std::string dot = fmt::format(
        "digraph testtape {{\ngraph [ranksep=0.2 nodesep=0.2 pad=0.15]\n"
        "node [shape=plain]\nedge [color=\"{}\" arrowsize=0.6]\n",
        grey.ink);
    for (std::size_t i = 0; i < runs.size(); ++i) RunDrawing(runs[i], i + 1, dot).draw();
    return dot + "}\n";
}

}  // namespace testtape
