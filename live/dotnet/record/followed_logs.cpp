#include "live/dotnet/record/followed_logs.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/support/text.hpp"
#include "live/dotnet/record/ancestry.hpp"
#include "live/dotnet/record/taps.hpp"
#include "recorder/mtp/log_reader.hpp"
#include "recorder/vstest/log_reader.hpp"
#include "recorder/vstest/parameters.hpp"
#include "schemas/platform.hpp"

namespace testtape::dotnet {

namespace fs = std::filesystem;

/// Hands the lines of one file to its reader.
class FollowedLogs::Log final : public LogReader {
public:
    Log(const fs::path& path, FollowedFile::Before before, SourceId source, std::unique_ptr<LogReader> reader)
        : source_(source), reader_(std::move(reader)), file_(path, backup_of(path), before, *this) {}

    void take(std::string_view line, std::optional<Instant> arrival) override {
        if (environment_.empty() && trim(line).starts_with("<EnvironmentVariables>")) in_environment_ = true;
        if (in_environment_) {
            environment_.append(line).append("\n");
            in_environment_ = !contains(line, "</EnvironmentVariables>");
        }
        parameters_.take(line);
        reader_->take(line, arrival);
    }
    void settle() override { reader_->settle(); }
    void gap() override { reader_->gap(); }
    void finish() override { reader_->finish(); }

    [[nodiscard]] FollowedFile& file() { return file_; }
    [[nodiscard]] SourceId source() const { return source_; }
    [[nodiscard]] std::string environment() const { return in_environment_ ? "" : environment_; }

private:
    SourceId source_;
    std::unique_ptr<LogReader> reader_;
    vstest::LoggedParameters parameters_;
    FollowedFile file_;
    std::string environment_;
    bool in_environment_ = false;
};

FollowedLogs::FollowedLogs(const Workspace& workspace, EventSink& sink)
    : workspace_(workspace.root()),
      sink_(&sink),
      places_{{workspace.vstest_logs(), Note::Kind::vstest_logs},
              {workspace.mtp_logs(), Note::Kind::mtp_logs}} {}

FollowedLogs::~FollowedLogs() = default;

void FollowedLogs::take(const Note& note) {
    if (note.kind == Note::Kind::vstest_logs || note.kind == Note::Kind::mtp_logs) {
        places_.try_emplace(note.text, note.kind);
    } else if (note.kind == Note::Kind::old_log && !is_followed(note.text)) {
        // To the second run of a script, the logs of the first are old too.
        old_.try_emplace(note.text, note.mark);
    }
}

bool FollowedLogs::catch_up() {
    look_for_new_logs(false);
    bool more = false;
    for (auto& [path, log] : logs_) more = log->file().catch_up() || more;
    return more;
}

void FollowedLogs::finish() {
    look_for_new_logs(true);
    for (auto& [path, log] : logs_) log->file().finish();
}

fs::path FollowedLogs::file_of(SourceId source) const {
    const auto found =
        std::ranges::find_if(logs_, [&](const auto& log) { return log.second->source() == source; });
    return found != logs_.end() ? found->first : fs::path();
}

std::string FollowedLogs::environment_in(SourceId source) const {
    const auto found = logs_.find(file_of(source));
    return found != logs_.end() ? found->second->environment() : "";
}

bool FollowedLogs::is_followed(const fs::path& file) const {
    const fs::path log =
        replaced(file.string(), ".bak" + file.extension().string(), file.extension().string());
    return std::ranges::any_of(places_, [&](const auto& place) {
        return place.first.parent_path() == log.parent_path() && is_log_at(place.first, log);
    });
}

bool FollowedLogs::is_to_follow(const fs::path& file, bool is_last_look) {
    if (of_tests_.contains(file)) return false;
    const auto writer = writer_of(file);
    if (writer && was_started_by_a_test(*writer)) of_tests_.insert(file);
    return writer ? !of_tests_.contains(file) : is_last_look;
}

void FollowedLogs::look_for_new_logs(bool is_last_look) {
    const auto old_mark = [this](const fs::path& file) {
        const auto found = old_.find(file);
        return found != old_.end() ? std::optional(found->second) : std::nullopt;
    };
    for (const auto& [place, kind] : places_) {
        std::set<fs::path> files;
        std::error_code error;
        for (fs::directory_iterator entry(place.parent_path(), error), end; !error && entry != end;
             entry.increment(error)) {
            if (!logs_.contains(entry->path()) && is_log_at(place, entry->path()))
                files.insert(entry->path());
        }
        for (const fs::path& file : files) {
            const auto mark = FileMark::of(file);
            if (!mark || mark == old_mark(file)) continue;
            if (!old_mark(file) && !is_to_follow(file, is_last_look)) continue;
            const bool of_vstest = kind == Note::Kind::vstest_logs;
            const bool is_ours = file.parent_path().parent_path() == workspace_;
            const SourceId source = sink_->add_source(
                {.name = (is_ours ? file.filename() : file).generic_string(),
                 .kind = std::string(of_vstest ? platform::kind::vstest_log : platform::kind::mtp_log)});
            logs_[file] = std::make_unique<Log>(
                file, FollowedFile::Before{old_mark(file), old_mark(backup_of(file))}, source,
                of_vstest ? vstest::make_log_reader(source, *sink_) : mtp::make_log_reader(source, *sink_));
        }
    }
}

}  // namespace testtape::dotnet
