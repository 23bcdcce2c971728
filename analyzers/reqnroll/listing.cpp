#include "analyzers/reqnroll/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace testtape::reqnroll {
namespace {

std::string_view symbol_of(std::string_view status) {
    if (status == "passed") return "✓";
    if (status == "failed") return "✗";
    if (status == "skipped") return "-";
    if (status == "stale") return "~";
    if (status == "partial") return "…";
    return status.empty() ? " " : "?";
}

class ListingWriter {
public:
    ListingWriter(const Excerpt& excerpt, const LastOutcomes& outcomes, std::string& text)
        : excerpt_(&excerpt), mapping_(excerpt.document.mapping.get()), outcomes_(&outcomes), text_(&text) {}

    void write() {
        const Generated* generated = mapping_->generated();
        *text_ += fmt::format("{}{}: {}  [{}]\n", text_->empty() ? "" : "\n",
                              printable(excerpt_->document.path), printable(mapping_->feature().title),
                              generated != nullptr ? printable(generated->type) : "not built");
        for (const std::size_t index : scenarios_of(*excerpt_)) write_scenario(index);
    }

private:
    void write_scenario(std::size_t index) {
        const Scenario& scenario = mapping_->feature().scenarios[index];
        const std::vector<Target>& targets = mapping_->targets_of(index);
        std::string note = targets.empty() && mapping_->generated() != nullptr ? "not built" : "";
        if (!targets.empty() && (targets[0].parameterized || !targets.back().row)) note = targets[0].method;
        entry(outcomes_->status_of(*mapping_, index), std::to_string(scenario.line), scenario.title, note);
        for (const Row& row : rows_of(*excerpt_, scenario)) {
            const auto own = mapping_->targets_of(index, row);
            const LastResult* last = outcomes_->of(row);
            note = !own.empty() && !own[0].parameterized ? own[0].method : "";
            if (own.empty() && !targets.empty()) note = row.ignored ? "ignored" : "not built";
            entry(last != nullptr ? last->status() : "", std::to_string(row.line),
                  fmt::format("  | {} |", fmt::join(row.cells, " | ")), note);
            if (last != nullptr) write_failure(*last);
        }
        for (const LastResult* last : outcomes_->of(*mapping_, index)) {
            if (scenario.outline || !arguments_in(last->seen.name.shown, scenario.title).empty())
                entry(last->status(), "", "  " + last->seen.name.shown, "");
            write_failure(*last);
        }
    }

    void entry(std::string_view status, std::string_view line, std::string_view what, std::string_view note) {
        *text_ += fmt::format("{} {:>4}  {}", symbol_of(status), line, printable(what));
        if (!note.empty()) *text_ += fmt::format("  [{}]", printable(note));
        if (status == "stale") *text_ += "  edited since it ran";
        if (status == "unrecognized") *text_ += "  unrecognized outcome";
        *text_ += '\n';
    }

    void write_failure(const LastResult& last) {
        if (last.is_stale() || last.seen.result.outcome == Outcome::passed) return;
        std::string message = last.seen.result.outcome == Outcome::failed ? last.seen.result.message : "";
        if (const TracedStep* cause = last.trace.cause()) {
            *text_ += fmt::format("{:12}{}:{}: {}\n", "", printable(excerpt_->document.path), cause->line,
                                  printable(cause->text));
            message = fmt::format("{}{}{}", name_of(cause->status), cause->message.empty() ? "" : ": ",
                                  cause->message);
        }
        if (!message.empty()) *text_ += fmt::format("{:12}{}\n", "", shortened(printable(message), 200));
    }

    const Excerpt* excerpt_;
    const Mapping* mapping_;
    const LastOutcomes* outcomes_;
    std::string* text_;
};

}  // namespace

std::vector<std::size_t> scenarios_of(const Excerpt& excerpt) {
    std::vector<std::size_t> indexes(excerpt.scenario ? 1
                                                      : excerpt.document.mapping->feature().scenarios.size());
    std::iota(indexes.begin(), indexes.end(), excerpt.scenario.value_or(0));
    return indexes;
}

std::span<const Row> rows_of(const Excerpt& excerpt, const Scenario& scenario) {
    return excerpt.row != nullptr ? std::span(excerpt.row, 1) : std::span(scenario.rows);
}

std::string listing_as_text(std::span<const Excerpt> excerpts, const LastOutcomes& outcomes) {
    std::string text;
    for (const Excerpt& excerpt : excerpts) ListingWriter(excerpt, outcomes, text).write();
    return text;
}

}  // namespace testtape::reqnroll
