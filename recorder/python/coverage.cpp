#include "recorder/python/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "recorder/python/projects.hpp"
#include "schemas/python.hpp"

namespace testtape::python {
namespace {

/// `1-4,9`
std::string as_ranges(const std::set<std::int64_t>& lines) {
    std::vector<std::string> ranges;
    for (auto line = lines.begin(); line != lines.end();) {
        const std::int64_t first = *line;
        std::int64_t last = first;
        while (++line != lines.end() && *line - 1 == last) last = *line;
        ranges.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
    }
    return fmt::format("{}", fmt::join(ranges, ","));
}

struct CoverageCounts {
    std::size_t covered = 0;
    std::size_t statements = 0;
    std::int64_t branches_covered = 0;
    std::int64_t branches = 0;

    void add(const FileCoverage& file) {
        covered += file.covered.size();
        statements += file.covered.size() + file.missed.size();
        if (file.branches < 0) return;
        branches_covered += file.branches_covered;
        branches += file.branches;
    }

    [[nodiscard]] std::string columns() const {
        return fmt::format("{:>13} {:>4}% {:>11}", fmt::format("{}/{}", covered, statements),
                           statements == 0 ? 100 : covered * 100 / statements,
                           branches == 0 ? "-" : fmt::format("{}/{}", branches_covered, branches));
    }
};

}  // namespace

void Coverage::add(FileCoverage more) {
    const std::lock_guard lock(mutex_);
    FileCoverage& file = files_[shown_path(more.file)];
    file.covered.merge(more.covered);
    file.missed.merge(more.missed);
    std::erase_if(file.missed, [&](std::int64_t line) { return file.covered.contains(line); });
    file.arcs.merge(more.arcs);
    file.branches = std::max(file.branches, more.branches);
    file.branches_covered =
        std::max({file.branches_covered, more.branches_covered, static_cast<std::int64_t>(file.arcs.size())});
}

void Coverage::add(const CoverageReport& report) {
    const std::lock_guard lock(mutex_);
    for (const std::string& line : lines_of(report.text)) reports_ += printable(line) + '\n';
}

std::vector<Payload> Coverage::payloads() const {
    const std::lock_guard lock(mutex_);
    std::vector<Payload> all;
    for (const auto& [path, file] : files_) {
        Payload& payload = all.emplace_back(Payload{.type = std::string(coverage_payload), .version = 1});
        const auto state = [&](std::string_view name, const auto& value) {
            payload.fields.push_back({std::string(name), fmt::to_string(value)});
        };
        state(coverage_field::file, path);
        state(coverage_field::covered, as_ranges(file.covered));
        state(coverage_field::missed, as_ranges(file.missed));
        state(coverage_field::covered_count, file.covered.size());
        state(coverage_field::statements, file.covered.size() + file.missed.size());
        if (file.branches < 0) continue;
        state(coverage_field::branches_covered, file.branches_covered);
        state(coverage_field::branches, file.branches);
    }
    return all;
}

std::string Coverage::table() const {
    const std::lock_guard lock(mutex_);
    if (files_.empty()) return reports_;
    constexpr std::string_view title = "coverage";
    std::size_t width = title.size();
    for (const auto& [path, file] : files_)
        width = std::max(width, length_in_characters(printable(path)) + 2);
    std::string text =
        fmt::format("{:<{}} {:>13} {:>5} {:>11}  missed lines\n", title, width, "lines", "", "branches");
    CoverageCounts total;
    for (const auto& [path, file] : files_) {
        CoverageCounts own;
        own.add(file);
        total.add(file);
        if (own.statements == 0) continue;
        text += fmt::format("  {:<{}} {}{}{}\n", printable(path), width - 2, own.columns(),
                            file.missed.empty() ? "" : "  ", as_ranges(file.missed));
    }
    return reports_ + text + fmt::format("  {:<{}} {}\n", "total", width - 2, total.columns());
}

}  // namespace testtape::python
