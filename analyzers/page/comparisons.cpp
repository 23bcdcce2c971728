#include <algorithm>
#include <map>
#include <span>

#include "analyzers/diff/comparison.hpp"
#include "analyzers/diff/output.hpp"
#include "analyzers/page/parts.hpp"
#include "engine/support/text.hpp"

namespace testtape::page {
namespace {

/// The JSON of `diff`, with the indexes of those of the two runs that the report has.
Json data_of_comparison(const diff::RunComparison& runs, std::optional<std::size_t> a,
                        std::optional<std::size_t> b) {
    Json json = Json::parse(diff::as_json({runs}))["runs"].front();
    constexpr std::size_t most_files = 10;
    json["code"] = runs.code.in_words(most_files);
    json["runA"] = or_null(a);
    json["runB"] = or_null(b);
    return json;
}

void compare_with_earlier(const Contents& contents, const JsonWriter::Take& take) {
    const Report& report = *contents.report;
    for (const diff::RunComparison& runs :
         diff::compare(*contents.earlier, report, contents.between_commits)) {
        const auto b =
            runs.b != nullptr ? std::optional<std::size_t>(runs.b - report.runs.data()) : std::nullopt;
        take(data_of_comparison(runs, std::nullopt, b));
    }
}

/// Each run with the last few of its assembly before it, so that the work does not grow with their square.
void compare_among(const Contents& contents, const JsonWriter::Take& take) {
    const std::vector<Diagnosis>& runs = contents.report->runs;
    constexpr std::size_t reach = 3;
    std::map<std::string, std::vector<std::size_t>> by_assembly;
    for (std::size_t b = 0; b < runs.size(); ++b) {
        if (runs[b].run.is_listing()) continue;
        std::vector<std::size_t>& before = by_assembly[upper_cased(runs[b].run.assembly)];
        for (const std::size_t a : std::span(before).last(std::min(reach, before.size()))) {
            const Report first{.runs = {runs[a]}};
            const Report second{.runs = {runs[b]}};
            take(data_of_comparison(diff::compare(first, second, contents.between_commits).front(), a, b));
        }
        before.push_back(b);
    }
}

}  // namespace

Json comparisons_part(const Contents& contents, JsonWriter& writer) {
    return writer.later([&contents](const JsonWriter::Take& take) {
        if (contents.earlier != nullptr) compare_with_earlier(contents, take);
        compare_among(contents, take);
    });
}

}  // namespace testtape::page
