#include <fmt/format.h>

#include <algorithm>

#include "analyzers/export/github.hpp"
#include "analyzers/export/markup.hpp"
#include "analyzers/reports/wording.hpp"
#include "engine/support/text.hpp"

// Users' text stands only in blocks of HTML, in which Markdown means nothing, and there in <code> or <pre>,
// in which GitHub links no names and draws no emoji. A blank line would end such a block, so each is one
// line.

namespace testtape::exports {
namespace {

constexpr std::size_t longest_name = 300;
constexpr std::size_t longest_story = 4000;

std::string as_code(std::string_view text) {
    return fmt::format("<code>{}</code>", as_markup(shortened(printable(text), longest_name)));
}

std::string as_pre(std::string_view text) {
    return text.empty() ? "" : fmt::format("<pre>{}</pre>", as_markup(shortened(text, longest_story)));
}

struct Section {
    std::string_view title;
    std::size_t most_items = 0;
    std::string before;
    std::string after;
};

/// Takes the items of each section for as long as they fit, and counts the rest.
class SummaryWriter {
public:
    SummaryWriter(const Results& results, const failure::Checkout& checkout, std::size_t room)
        : results_(&results), checkout_(&checkout), room_(room) {}

    std::string write() && {
        if (room_ < kept_free) return "";
        text_ = fmt::format("\n## Tests: {}\n", headline());
        write_runs();
        write_findings();
        write_failures();
        write_names("Never reported", [](const Row& row) { return row.unreported; });
        write_names("Flaky", [](const Row& row) { return row.is_flaky(); });
        write_names("Without a result", [](const Row& row) {
            return row.status == Status::not_run || row.status == Status::unknown;
        });
        return std::move(text_);
    }

private:
    /// For the headings of all sections, and the counts of what they leave out.
    static constexpr std::size_t kept_free = 2000;

    [[nodiscard]] std::string headline() const {
        const Tally& tally = results_->tally;
        std::size_t unnamed = 0;
        std::size_t errors = 0;
        for (const Suite& suite : results_->suites) {
            unnamed += suite.unnamed();
            errors += static_cast<std::size_t>(
                std::ranges::count(suite.diagnosis().findings, Severity::error, &Finding::severity));
        }
        std::vector<std::string> parts;
        for (const auto& [count, word] : {std::pair(tally[Status::failed], "failed"),
                                          {tally[Status::passed], "passed"},
                                          {tally[Status::skipped], "skipped"},
                                          {tally[Status::inconclusive], "inconclusive"},
                                          {tally[Status::not_run], "not run"},
                                          {tally[Status::unknown], "unknown"},
                                          {unnamed, "counted without a name"}}) {
            if (count > 0) parts.push_back(fmt::format("{} {}", grouped(count), word));
        }
        return fmt::format(
            "{}{}{}", parts.empty() ? "no results" : fmt::to_string(fmt::join(parts, ", ")),
            tally.unreported > 0 ? fmt::format("; {} never reported", grouped(tally.unreported)) : "",
            errors > 0 ? "; " + counted(errors, "error") + " found" : "");
    }

    /// `fill` offers a function for each item, which is called only if the item may be shown.
    void write_section(const Section& section, const auto& fill) {
        std::string items;
        std::size_t shown = 0;
        std::size_t left_out = 0;
        fill([&](const auto& make) {
            const bool open = left_out == 0 && shown < section.most_items;
            const std::string item = open ? make() : "";
            if (open && text_.size() + items.size() + item.size() + kept_free < room_) {
                items += item + '\n';
                ++shown;
            } else {
                ++left_out;
            }
        });
        if (shown + left_out == 0) return;
        if (!section.title.empty()) text_ += fmt::format("\n### {}\n", section.title);
        if (shown > 0) text_ += fmt::format("\n{}{}{}", section.before, items, section.after);
        if (left_out > 0) text_ += fmt::format("\nAnd {} more.\n", grouped(left_out));
    }

    void write_runs() {
        const Section table{
            "", 200,
            "<table>\n<tr><th>Run</th><th>Failed</th><th>Passed</th><th>Skipped</th><th>Other</th>"
            "<th>Never reported</th><th>Time</th></tr>\n",
            "</table>\n"};
        write_section(table, [&](const auto& offer) {
            for (const Suite& suite : results_->suites) offer([&] { return table_row(suite); });
        });
    }

    static std::string table_row(const Suite& suite) {
        const Tally& tally = suite.tally();
        const std::size_t other =
            tally[Status::inconclusive] + tally[Status::not_run] + tally[Status::unknown] + suite.unnamed();
        // Only some evidence can show that every result was reported.
        const Completeness& completeness = suite.diagnosis().completeness;
        const bool settled = tally.unreported > 0 || (completeness.results && completeness.reported);
        const std::array cells = {grouped(tally[Status::failed]),
                                  grouped(tally[Status::passed]),
                                  grouped(tally[Status::skipped]),
                                  grouped(other),
                                  settled ? grouped(tally.unreported) : "undetermined",
                                  suite.timing().duration ? duration_text(*suite.timing().duration) : ""};
        return fmt::format(R"(<tr><td>{}</td><td align="right">{}</td></tr>)", as_code(suite.name()),
                           fmt::join(cells, R"(</td><td align="right">)"));
    }

    void write_findings() {
        write_section({"Findings", 100}, [&](const auto& offer) {
            for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
                for (const Suite& suite : results_->suites) {
                    for (const Finding& finding : suite.diagnosis().findings) {
                        if (finding.severity == severity) offer([&] { return finding_item(suite, finding); });
                    }
                }
            }
        });
    }

    static std::string finding_item(const Suite& suite, const Finding& finding) {
        const bool leads = finding.severity == Severity::error && finding.follows.empty();
        return fmt::format("<details{}><summary><b>{}</b> {} in {}</summary>{}</details>",
                           leads ? " open" : "", name_of(finding.severity), as_code(finding.code),
                           as_code(suite.name()), as_pre(trim(finding.message + '\n' + details_of(finding))));
    }

    void write_failures() {
        write_section({"Failures", 200}, [&](const auto& offer) {
            for_each_failure(*results_, [&](const Suite& suite, const Row& row) {
                offer([&] {
                    const failure::Frame at = mark_of(row, row.last, *checkout_);
                    const std::string line = at.line != 0 ? fmt::format(":{}", at.line) : "";
                    return fmt::format("<details><summary>{}{}{}</summary>{}</details>", label_of(suite, row),
                                       at.file.empty() ? "" : " at " + as_code(std::string(at.file) + line),
                                       row.unreported ? " <b>never reported</b>" : "",
                                       as_pre(story_of(row, row.last, longest_story)));
                });
            });
        });
    }

    void write_names(std::string_view title, bool (*belongs)(const Row&)) {
        write_section({title, 100, "<ul>\n", "</ul>\n"}, [&](const auto& offer) {
            for (const Suite& suite : results_->suites) {
                suite.for_each([&](const Row& row) {
                    if (!belongs(row)) return;
                    offer([&] {
                        return fmt::format("<li>{} {}</li>", label_of(suite, row), name_of(row.status));
                    });
                });
            }
        });
    }

    [[nodiscard]] std::string label_of(const Suite& suite, const Row& row) const {
        return as_code(row.name) + (results_->suites.size() > 1 ? " in " + as_code(suite.name()) : "");
    }

    const Results* results_;
    const failure::Checkout* checkout_;
    std::size_t room_;
    std::string text_;
};

}  // namespace

std::string as_job_summary(const Results& results, const failure::Checkout& checkout, std::size_t room) {
    return SummaryWriter(results, checkout, room).write();
}

}  // namespace testtape::exports
