#include "live/history/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "live/os/disk.hpp"
#include "live/terminal.hpp"
#include "recorder/intake.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

/// Throws Error, naming the file.
Report report_on_file(const Readers& readers, const fs::path& file) {
    Analysis analysis(readers.analyzers());
    Intake intake(readers.formats(), analysis);
    intake.read(file.string());
    intake.finish();
    if (analysis.sources().empty() && !intake.skipped().empty())
        throw Error(fmt::format("{}: {}", file.string(), intake.skipped().front().reason));
    return analysis.report();
}

struct LoneFile {
    fs::path file;
    bool named = false;  ///< By the user, rather than found in a folder.
};

/// Empty unless the inputs are all tapes or folders of tapes.
std::vector<LoneFile> lone_tapes(const std::vector<std::string>& inputs) {
    std::vector<LoneFile> tapes;
    for (const std::string& input : inputs) {
        std::error_code ignored;
        if (fs::is_directory(input, ignored)) {
            for (const auto& [name, stamp] : stamps_below(input)) tapes.push_back({fs::path(input) / name});
        } else {
            tapes.push_back({input, true});
        }
    }
    if (!std::ranges::all_of(tapes, [](const LoneFile& tape) { return tape.file.extension() == ".tape"; }))
        tapes.clear();
    return tapes;
}

/// Takes no events, for one who wants only to know the sources.
class SourceList final : public Catalog {
public:
    void append(const Event& /*event*/) override {}
};

/// Empty unless all that can be read of the inputs are several result files of one format. No two of those
/// are about one run.
std::vector<LoneFile> lone_result_files(const Readers& readers, const std::vector<std::string>& inputs) {
    std::error_code ignored;
    // A pipe can be read only once.
    const auto lasts = [&](const std::string& input) {
        return input != "-" && (fs::is_regular_file(input, ignored) || fs::is_directory(input, ignored));
    };
    if (!std::ranges::all_of(inputs, lasts)) return {};
    std::vector<Format> unread = readers.formats();
    for (Format& format : unread)
        format.read = [](Cursor& /*text*/, SourceId /*source*/, EventSink& /*sink*/) {};
    SourceList list;
    Intake intake(std::move(unread), list);
    for (const std::string& input : inputs) intake.read(input);
    intake.finish();
    if (list.sources().size() < 2 || !readers.is_result_file(list.sources().front().kind) ||
        !intake.unreadable().empty() || std::ranges::any_of(intake.skipped(), &SkippedFile::named))
        return {};
    std::vector<LoneFile> files;
    for (const Source& source : list.sources()) {
        const bool is_file = source.batch == 0 && fs::is_regular_file(source.name, ignored);
        if (!is_file || source.kind != list.sources().front().kind) return {};
        files.push_back({source.name, source.found_in.empty()});
    }
    return files;
}

}  // namespace

std::map<std::string, std::string> stamps_below(const fs::path& folder) {
    std::map<std::string, std::string> stamps;
    std::error_code error;
    if (!fs::exists(folder, error) && !error) return stamps;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code gone;
        if (entry->path().filename().string().starts_with('.') || !entry->is_regular_file(gone)) continue;
        stamps.emplace(entry->path().lexically_relative(folder).generic_string(),
                       fmt::format("{} {}", entry->file_size(gone),
                                   os::last_write_time(entry->path(), gone).time_since_epoch().count()));
    }
    if (error) throw Error(fmt::format("{}: cannot be listed: {}", folder.string(), error.message()));
    return stamps;
}

std::optional<Report> report_or_skip(const Readers& readers, const fs::path& file) {
    try {
        return report_on_file(readers, file);
    } catch (const Error& error) {
        std::error_code ignored;
        if (fs::exists(file, ignored)) tell(fmt::format("history skipped {}", error.what()));
        return std::nullopt;
    }
}

void for_each_report(const Readers& readers, const std::vector<std::string>& inputs,
                     const std::function<void(const std::string& file, const Report& report)>& take) {
    std::vector<LoneFile> files = lone_tapes(inputs);
    if (files.empty()) files = lone_result_files(readers, inputs);
    for (const auto& [file, named] : files) {
        if (const auto report = named ? report_on_file(readers, file) : report_or_skip(readers, file))
            take(file.string(), *report);
    }
    if (files.empty()) take({}, readers.report_on(inputs));
}

}  // namespace testtape
