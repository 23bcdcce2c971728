#include "live/dotnet/run/reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "analyzers/export/writers.hpp"
#include "analyzers/reports/wording.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/run/extensions.hpp"
#include "live/dotnet/run/test_options.hpp"
#include "live/os/disk.hpp"
#include "live/os/file_writing.hpp"
#include "live/terminal.hpp"
#include "recorder/dotnet/cobertura.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

enum class Listed : std::uint8_t { nothing, outcomes, output };

Listed listed_for(const doctor::Request& request) {
    const auto is_brief = [](std::string_view level) {
        return level.empty() || contains("qQmM", level.substr(0, 1));
    };
    for (const doctor::Option& option : request.options) {
        if (option.name != "--logger" || !is_named(option.value(), "console")) continue;
        const std::string level = parameter_of(option.value(), "verbosity");
        if (!is_brief(level)) return starts_ignoring_case(level, "d") ? Listed::output : Listed::outcomes;
        if (!level.empty()) return Listed::nothing;
    }
    const bool lists =
        !is_brief(request.value("--verbosity")) || equal_ignoring_case(request.value("--output"), "Detailed");
    return lists ? Listed::outcomes : Listed::nothing;
}

std::string list_of(const exports::Suite& suite, Listed listed) {
    std::string text = printable(suite.name()) + "\n";
    suite.for_each([&](const exports::Row& row) {
        const auto time = row.last.timing.duration;
        text += fmt::format("  {:8} {}{}\n", name_of(row.status), printable(row.name),
                            time ? " [" + duration_text(*time) + "]" : "");
        for (std::string_view rest = listed == Listed::output ? row.last.output : ""; !rest.empty();)
            text += fmt::format("      {}\n", printable(before(take_line(rest), "\r")));
    });
    return text + "\n";
}

void write_trx_of(const exports::Results& all, const std::set<std::string>& assemblies,
                  const fs::path& file) {
    exports::Results own{.id = exports::id_of(all.id + file.string())};
    for (const exports::Suite& suite : all.suites) {
        if (!assemblies.contains(suite.diagnosis().naming.location)) continue;
        own.suites.push_back(suite);
        own.tally.add(suite.tally());
        own.timing.cover(suite.timing());
    }
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
    write_through_draft(file, [&](const Write& write) { exports::write_trx(own, write); });
}

/// But for the copies that a TRX file keeps of its attachments.
std::set<fs::path> files_since(fs::file_time_type start, const std::set<fs::path>& places) {
    std::set<fs::path> files;
    std::error_code ignored;
    const auto take = [&](const fs::path& file) {
        if (fs::is_regular_file(file, ignored) && os::last_write_time(file, ignored) >= start)
            files.insert(file);
    };
    for (const fs::path& place : places) {
        take(place);
        std::error_code error;
        for (fs::recursive_directory_iterator entry(place, error), end; !error && entry != end;
             entry.increment(error)) {
            if (entry.depth() > 0) entry.disable_recursion_pending();
            take(entry->path());
        }
    }
    return files;
}

}  // namespace

Reports::Reports(doctor::Request request) : request_(std::move(request)) {}

void Reports::add(const Launch& launch, const Harness::Delivered& delivered) {
    if (!launch.trx.empty() && !delivered.has_trx) missing_[launch.trx].insert(launch.assembly.string());
    for (const std::string& line : lines_of(delivered.printed)) {
        if (!line.starts_with("VSTest version") && !line.starts_with("Results File:"))
            printed_ += line + '\n';
    }
    if (std::ranges::none_of(request_.options, is_for_platform)) return;
    places_.insert({launch.results_folder, launch.trx.lexically_normal()});
    if (const auto file = launch.options.value_of("coverage-output"))
        places_.insert((launch.results_folder / *file).lexically_normal());
}

bool Reports::review(const Report& report, bool aside) const {
    const Listed listed = listed_for(request_);
    const doctor::Option* least = request_.find("--minimum-expected-tests");
    relay(printed_, aside);
    if (missing_.empty() && listed == Listed::nothing && least == nullptr) return true;

    const exports::Results results = exports::results_of(report);
    for (const auto& [file, assemblies] : missing_) write_trx_of(results, assemblies, file);
    for (const exports::Suite& suite : results.suites) {
        if (listed != Listed::nothing && suite.tally().tests > 0)
            (aside ? advise : print)(list_of(suite, listed));
    }
    if (least == nullptr || least->after_dashes ||
        parse_integer(least->value()) <= static_cast<std::int64_t>(results.tally.tests))
        return true;
    tell(fmt::format("error: --minimum-expected-tests asks for {} tests, and the run has {}", least->value(),
                     results.tally.tests));
    return false;
}

std::string Reports::appendix() const {
    constexpr std::size_t most_named = 20;
    constexpr std::uintmax_t largest_report = std::uintmax_t{512} << 20U;
    const std::set<fs::path> files = files_since(start_, places_);
    LineCoverage coverage;
    std::string text = files.empty() ? "" : "Result files:\n";
    std::size_t named = 0;
    bool has_binary = false;
    for (const fs::path& file : files) {
        if (++named <= most_named)
            text += fmt::format("  {}\n", printable(file.lexically_proximate(fs::current_path()).string()));
        has_binary |= file.extension() == ".coverage";
        const std::string name = file.filename().string();
        if (file.extension() == ".xml" && (contains(name, "cover") || contains(name, "cobertura")) &&
            fs::file_size(file) <= largest_report)
            coverage.add(contents_of(file));
    }
    if (named > most_named) text += fmt::format("  and {}\n", counted(named - most_named, "more file"));
    if (has_binary && request_.find("--coverage") != nullptr)
        text += "For a table of the lines covered, add  --coverage-output-format cobertura\n";
    return text + coverage.table();
}

}  // namespace testtape::dotnet
