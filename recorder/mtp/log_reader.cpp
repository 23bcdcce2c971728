#include "recorder/mtp/log_reader.hpp"

#include <utility>

#include "engine/support/text.hpp"
#include "recorder/mtp/log_events.hpp"
#include "recorder/mtp/node_text.hpp"
#include "recorder/mtp/slices.hpp"
#include "schemas/platform.hpp"

namespace testtape::mtp {
namespace {

bool opens_log(const Record& record) {
    return record.is_from("TestApplication") && record.text.starts_with("Version");
}

/// Whether its text shows that more must follow.
bool is_unfinished(const Record& record) {
    if (record.is_from("RunSettingsAdapter")) {
        return !trim(record.text).ends_with("</RunSettings>") &&
               !trim(record.text).ends_with("<RunSettings />");
    }
    return record.is_from_platform() && (record.text.ends_with(" pushed data:") ||
                                         (is_update(record.text) && !is_whole_update(record.text)));
}

/// Gathers lines into records.
class Reader final : public LogReader {
public:
    Reader(SourceId source, EventSink& sink) : source_(source), sink_(&sink) {}

    void take(std::string_view line, std::optional<Instant> arrival) override {
        ++line_;
        line = without_suffix(line, "\r");
        std::optional<Record> next = begin_record(line);
        if (next) date(*next, latest_ ? latest_ : arrival);
        if (next && !is_quoted(*next)) {
            begin(std::move(*next));
        } else if (record_) {
            record_->text.append("\n").append(line);
        } else if (events_ && !trim(line).empty()) {
            record_ = Record{.time = latest_, .text = std::string(line), .line = line_};
        }
    }

    void settle() override {
        if (record_ && !is_unfinished(*record_)) release();
    }

    void gap() override {
        settle();
        record_.reset();
        events().damage(line_, platform::damage::unreadable, "lines of the log were lost here");
    }

    void finish() override {
        settle();
        if (record_) events().damage(record_->line, platform::damage::cut, "the log ends inside a record");
        record_.reset();
    }

private:
    /// Gives a synchronous write the date that puts it nearest to a known time.
    static void date(Record& record, std::optional<Instant> near) {
        if (record.time || !near) return;
        record.time = std::chrono::round<std::chrono::days>(*near - record.clock) + record.clock;
    }

    /// A test's message or output may hold lines of some other log.
    [[nodiscard]] bool is_quoted(const Record& next) const {
        if (!record_) return false;
        if (is_unfinished(*record_)) return !next.is_from_platform() || next.time < record_->time;
        return !next.is_from_platform() && next.time < first_;
    }

    void begin(Record record) {
        release();
        if (!events_ || opens_log(record)) {
            events_.emplace(source_, *sink_);
            first_ = record.time;
        }
        record.line = line_;
        latest_ = record.time;
        record_ = std::move(record);
    }

    void release() {
        if (record_) events().take(*record_);
        record_.reset();
    }

    LogEvents& events() { return events_ ? *events_ : events_.emplace(source_, *sink_); }

    SourceId source_;
    EventSink* sink_;
    std::optional<LogEvents> events_;
    std::optional<Record> record_;
    std::optional<Instant> first_;
    std::optional<Instant> latest_;
    std::uint32_t line_ = 0;
};

/// A title may stand above the log. Console text or a result file that quotes one has more.
bool recognises(std::string_view head) {
    constexpr int title_lines = 5;
    for (int passed = 0; passed <= title_lines && !head.empty(); head = after(head, "\n")) {
        const std::string_view line = before(head, "\n");
        if (const auto record = begin_record(line); record && record->is_from_platform()) return true;
        if (!trim(line).empty()) ++passed;
    }
    return false;
}

void read(Cursor& text, SourceId source, EventSink& sink) {
    const std::unique_ptr<LogReader> reader = make_log_reader(source, sink);
    while (!text.at_end()) {
        reader->take(text.take(text.find("\n")), std::nullopt);
        text.skip("\n");
    }
    reader->finish();
}

}  // namespace

std::unique_ptr<LogReader> make_log_reader(SourceId source, EventSink& sink) {
    return std::make_unique<Reader>(source, sink);
}

Format log_format() { return {platform::kind::mtp_log, recognises, read}; }

}  // namespace testtape::mtp
