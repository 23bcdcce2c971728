#include "analyzers/redaction/summary.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "engine/support/text.hpp"

namespace testtape::redaction {
namespace {

using Phrases = std::vector<std::string>;

/// In the order of Removal.
constexpr auto removal_nouns = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"piece of output", "pieces of output"},
    {"message", "messages"},
    {"stack trace", "stack traces"},
    {"attachment", "attachments"},
    {"property", "properties"},
    {"setting", "settings"},
    {"command line", "command lines"},
    {"argument, parameter, or fact about the user or the machine",
     "arguments, parameters, and facts about the user and the machine"},
    {"log entry", "log entries"},
    {"piece of opaque data", "pieces of opaque data"},
    {"event of an unknown provider", "events of an unknown provider"},
});
static_assert(removal_nouns.size() == std::tuple_size_v<decltype(Ledger::removed)>);

std::string section(std::string_view label, const Phrases& lines) {
    std::string text;
    for (const std::string& line : lines)
        text += fmt::format("{:10}{}\n", std::exchange(label, ""), printable(line));
    return text;
}

Phrases removals_of(const Ledger& ledger) {
    Phrases lines;
    for (std::size_t i = 0; i < removal_nouns.size(); ++i) {
        const auto& [one, many] = removal_nouns.at(i);
        if (ledger.removed.at(i) > 0) lines.push_back(counted(ledger.removed.at(i), one, many));
    }
    return lines;
}

Phrases replacements_of(const Ledger& ledger) {
    Phrases lines;
    if (ledger.folders > 0) lines.push_back(counted(ledger.folders, "folder name"));
    if (ledger.files > 0) lines.push_back(counted(ledger.files, "file name"));
    if (ledger.ids > 0) lines.push_back(counted(ledger.ids, "test id"));
    if (ledger.pieces > 0) {
        lines.push_back(
            counted(ledger.pieces, "word") + " in names and filters" +
            (ledger.all_names ? "" : ", for spelling a user, a machine, a folder or a parameter"));
    }
    return lines;
}

Phrases remains_of(const Ledger& ledger) {
    Phrases lines = {
        ledger.all_names
            ? "the punctuation of names and filters, and which of their words are equal"
            : "the names of assemblies, tests, arguments and categories, and the filters: read them "
              "before you post the tape",
        "the tree of tests, outcomes, counts, times, versions, process ids and exit codes"};
    if (!ledger.properties.empty())
        lines.push_back(fmt::format("properties: {}", fmt::join(ledger.properties, ", ")));
    if (!ledger.settings.empty())
        lines.push_back(fmt::format("settings: {}", fmt::join(ledger.settings, ", ")));
    return lines;
}

std::string gist_text(const Gist& gist) {
    return fmt::format("{}[{}]{}", name_of(gist.severity), gist.code,
                       gist.tests > 0 ? " with " + counted(gist.tests, "test") : "");
}

Phrases findings_of(const Survival& survival) {
    Phrases lines = {survival.findings == 0
                         ? "the inputs have none"
                         : fmt::format("{} of {} survived", survival.kept, survival.findings)};
    if (survival.runs_before != survival.runs_after) {
        lines.push_back(fmt::format("the inputs have {}, and the tape has {}",
                                    counted(survival.runs_before, "run"), survival.runs_after));
    }
    for (const Change& change : survival.changes) {
        lines.push_back(change.run);
        for (const Gist& gist : change.lost) lines.push_back("  did not survive: " + gist_text(gist));
        for (const Gist& gist : change.gained) lines.push_back("  only in the tape: " + gist_text(gist));
        for (const std::string& reason : change.reasons) lines.push_back("  likely reason: " + reason);
    }
    return lines;
}

/// The findings may be the same, and yet the model select other tests.
Phrases cautions_of(const Ledger& ledger) {
    std::set<std::string> lines;
    for (const auto& [source, reasons] : ledger.hazards) {
        for (const std::string_view reason : reasons)
            lines.insert(fmt::format("a replay may differ: {}", reason));
    }
    return {lines.begin(), lines.end()};
}

}  // namespace

std::string summary_of(const Ledger& ledger, const Survival& survival) {
    return section("removed", removals_of(ledger)) + section("replaced", replacements_of(ledger)) +
           section("remains", remains_of(ledger)) + section("findings", findings_of(survival)) +
           section("caution", survival.changes.empty() ? cautions_of(ledger) : Phrases());
}

}  // namespace testtape::redaction
