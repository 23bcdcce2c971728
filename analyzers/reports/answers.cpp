#include "analyzers/reports/answers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyzers/failure/text.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

/// A long filter is shown only around the place.
std::string with_carets(std::string_view text, TextRange where) {
    constexpr std::size_t context = 60;
    const auto whole_character = [&](std::size_t at) {
        while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) ++at;
        return at;
    };
    const std::size_t first =
        where.begin > context + context / 2 ? whole_character(where.begin - context) : 0;
    const std::string before = (first > 0 ? "…" : "") + printable(text.substr(first, where.begin - first));
    const std::size_t end = whole_character(where.end);
    const std::string marked = shortened(printable(text.substr(where.begin, end - where.begin)), 2 * context);
    return fmt::format("  {}{}{}\n  {}{}\n", before, marked, shortened(printable(text.substr(end)), context),
                       std::string(length_in_characters(before), ' '),
                       std::string(std::max<std::size_t>(length_in_characters(marked), 1), '^'));
}

std::string table_of(const FilterReport& report) {
    const auto cell = [](const FilterReport::Row& row) {
        return std::string(2 * row.depth + 2, ' ') + printable(row.text);
    };
    const std::string title = report.reader + " reads it as";
    const bool counted =
        std::ranges::any_of(report.parse, [](const auto& row) { return !row.matches.empty(); });
    std::size_t width = title.size() + std::string_view("    tests matched:").size();
    for (const auto& row : report.parse)
        width = std::max(width, std::min<std::size_t>(length_in_characters(cell(row)), 90));
    const auto padded = [&](const std::string& text) {
        return text + std::string(width - std::min(width, length_in_characters(text)), ' ');
    };

    std::string text = counted ? fmt::format("{}{:>{}}{:>9}\n", title, "tests matched:", width - title.size(),
                                             fmt::join(report.columns, ""))
                               : title + "\n";
    for (const auto& row : report.parse) {
        text += row.matches.empty() ? cell(row) : padded(cell(row));
        for (const auto& count : row.matches) text += fmt::format("{:>9}", count ? grouped(*count) : "-");
        text += '\n';
    }
    return text;
}

}  // namespace

std::string answer_of(const TestStory& story) {
    if (!story.executed) return story.predicted ? "may or may not run" : "may or may not have run";
    if (story.predicted) {
        if (!*story.executed) return "would not run";
        return story.reported == false ? "would run, and never be reported" : "would run";
    }
    if (!*story.executed) return "did not run";
    std::string answer = "ran";
    if (story.outcome == Outcome::passed || story.outcome == Outcome::failed)
        answer += fmt::format(" and {}", name_of(*story.outcome));
    return story.reported == false ? answer + ", and was never reported" : answer;
}

std::string_view stage_in_words(std::string_view name) {
    if (name == "Explore") return "discovery";
    return name == "engine" ? "execution" : name;
}

std::string as_text(const std::vector<TestStory>& stories) {
    const bool several_assemblies = std::ranges::any_of(
        stories, [&](const TestStory& s) { return s.assembly != stories.front().assembly; });
    std::string text;
    for (const TestStory& story : stories) {
        text += fmt::format("{}{}{} {}\n", text.empty() ? "" : "\n", printable(story.name),
                            several_assemblies ? " in " + printable(story.assembly) : "", answer_of(story));
        if (!story.reason.empty())
            text += fmt::format("  {}: {}\n",
                                story.executed == false && !story.stages.empty() ? "because" : "note",
                                printable(story.reason));
        constexpr std::size_t most_lines = 12;
        if (!contains(story.reason, trim(story.message)))
            text += '\n' + failure::laid_out(story.message, 4, most_lines);
        if (!story.stages.empty()) text += '\n';
        for (const auto& [name, passed, said] : story.stages) {
            text += fmt::format("  {:<10} {:<4} {}\n", stage_in_words(name),
                                !passed   ? ""
                                : *passed ? "yes"
                                          : "no",
                                shortened(printable(said), 400));
        }
    }
    return text;
}

std::string as_text(const FilterReport& report) {
    std::vector<std::string> parts;
    parts.reserve(report.remarks.size());
    for (const auto& [severity, where, remark] : report.remarks) {
        parts.push_back(
            fmt::format("{}: {}\n{}", name_of(severity), printable(remark), with_carets(report.text, where)));
    }
    if (!report.parse.empty()) parts.push_back(table_of(report));
    if (report.translation)
        parts.push_back(
            fmt::format("{} turns it into\n  {}\n", report.translator, printable(*report.translation)));
    return fmt::to_string(fmt::join(parts, "\n"));
}

}  // namespace testtape
