#include "recorder/vstest/log_reader.hpp"

#include <fmt/format.h>

#include <map>
#include <string>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "recorder/vstest/log_process.hpp"
#include "schemas/platform.hpp"

namespace testtape::vstest {
namespace {

std::string_view without_indent(std::string_view line) {
    return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

/// A record that was copied from a web page may have no-break spaces. `store` then holds the text.
std::string_view with_plain_blanks(std::string_view line, std::string& store) {
    if (!without_indent(line).starts_with("TpTrace\u00a0")) return line;
    store = replaced(line, "\u00a0", " ");
    return store;
}

/// Where a record starts that was written over the end of another.
std::size_t inner_record(std::string_view text) {
    auto start = text.find(record_opening);
    while (start != npos && !parse_record(text.substr(start))) start = text.find(record_opening, start + 1);
    return start;
}

/// Puts lines together into records, and hands each to its process.
class Reader final : public LogReader {
public:
    Reader(SourceId source, EventSink& sink) : source_(source), sink_(&sink) {}

    void take(std::string_view line, std::optional<Instant> arrival) override {
        ++line_;
        if (line.ends_with('\r')) line.remove_suffix(1);
        std::string mended;
        line = with_plain_blanks(line, mended);
        if (const std::string_view head = without_indent(line); parse_record(head)) {
            settle();
            text_ = head;
            first_line_ = line_;
            arrival_ = arrival;
        } else if (head.starts_with("```")) {
            read_record(platform::damage::cut);  // A paste ends here.
        } else if (!text_.empty()) {
            text_.append("\n").append(line);
        } else {
            keep_stray(line);
        }
    }

    void settle() override { read_record(platform::damage::unreadable); }

    void gap() override {
        settle();
        for (auto& [pid, writer] : writers_) {
            LoggedSession& session = writer->process->session();
            session.state_damage(platform::damage::unreadable, "a part of the log is lost after this line");
            writer->out.state_fact(session.place(), platform::fact::some_results, "true");
        }
    }

    void finish() override {
        // Somebody's own words may follow the last record, after an empty line.
        const std::string rest = text_.substr(std::min(text_.find("\n\n"), text_.size()));
        text_.resize(text_.size() - rest.size());
        read_record(platform::damage::cut);
        keep_stray(trim(rest));
        for (auto& [pid, writer] : std::exchange(writers_, {})) writer->finish();
        last_ = nullptr;
    }

private:
    struct Writer {
        Writer(const Record& first, SourceId source, EventSink& sink) : out(source, sink) {
            out.move_to(first.stamp);
            process = first.program.starts_with("vstest.console") ? make_logged_runner(first, out)
                                                                  : make_logged_child(first, out);
        }

        void finish() {
            process->finish();
            out.release();
        }

        Stamper out;
        std::unique_ptr<LoggedProcess> process;
    };

    Writer& writer_of(const Record& record) {
        std::unique_ptr<Writer>& writer = writers_[record.pid];
        // A file is appended to, and in a container every run may have the same process id.
        if (writer && version_in(record)) std::exchange(writer, nullptr)->finish();
        if (!writer) writer = std::make_unique<Writer>(record, source_, *sink_);
        return *writer;
    }

    void keep_stray(std::string_view text) {
        if (last_ == nullptr || trim(text).empty()) return;
        last_->out.move_to({line_, last_->out.stamp().local});
        last_->out.keep(last_->process->session().place(), {.level = "Continued", .text = text});
    }

    void read_record(std::string_view damage) {
        std::string_view text = trim(text_);
        while (!text.empty()) {
            std::optional<Record> record = parse_record(text);
            if (!record) break;
            record->stamp.line = first_line_;
            text = read(*record, damage);
        }
        text_.clear();
    }

    /// Gives the record that was found inside a torn one, if any.
    std::string_view read(Record record, std::string_view damage) {
        last_ = &writer_of(record);
        Stamper& out = last_->out;
        LoggedProcess& process = *last_->process;
        out.move_to(record.stamp);
        if (arrival_) {
            out.written_near(*arrival_);
            out.release();
        }
        try {
            if (!process.take(record)) out.keep(process.session().place(), record);
            return {};
        } catch (const Error& error) {
            process.session().state_damage(damage,
                                           fmt::format("a message cannot be read, as {}", error.what()));
            out.state_fact(process.session().place(), platform::fact::some_results, "true");
        }
        const std::string_view whole = record.text;
        const auto inner = inner_record(whole);
        record.text = whole.substr(0, inner);
        if (!take_first_line(record, process)) out.keep(process.session().place(), record);
        return inner == npos ? std::string_view() : whole.substr(inner);
    }

    /// A message is whole if only the rest of an overwritten record follows it.
    static bool take_first_line(Record record, LoggedProcess& process) try {
        const auto end = record.text.find('\n');
        record.text = record.text.substr(0, end);
        return end != npos && process.take(record);
    } catch (const Error&) {
        return false;
    }

    SourceId source_;
    EventSink* sink_;
    std::uint32_t line_ = 0;
    std::string text_;  ///< The record in hand,
    std::uint32_t first_line_ = 0;
    std::optional<Instant> arrival_;
    std::map<std::int64_t, std::unique_ptr<Writer>> writers_;
    Writer* last_ = nullptr;
};

/// A log starts with a record, but for a title. One whose top was cut off has many of them.
bool recognises(std::string_view head) {
    constexpr int title_lines = 5;
    constexpr int many_records = 10;
    int others = 0;
    int records = 0;
    while (!head.empty() && records < many_records) {
        const std::string_view line = take_line(head);
        if (std::string mended; parse_record(without_indent(with_plain_blanks(line, mended)))) {
            if (others <= title_lines) return true;
            ++records;
        } else if (!trim(line).empty()) {
            ++others;
        }
    }
    return records == many_records;
}

/// A large `log.txt` becomes `log.bak.txt`, and a new `log.txt` goes on without the opening record.
std::optional<LogPart> part_of(std::string_view name, std::string_view head) {
    constexpr std::string_view backup = ".bak";
    const std::size_t mark = name.rfind(backup);
    if (mark != npos && mark >= name.size() - file_name(name).size()) {
        const std::string_view rest = name.substr(mark + backup.size());
        if (rest.empty() || rest.starts_with('.'))
            return LogPart{std::string(name.substr(0, mark)).append(rest), true};
    }
    const auto first = parse_record(head.substr(0, head.find('\n')));
    if (first && version_in(*first)) return std::nullopt;
    return LogPart{std::string(name), false};
}

/// Takes a line; false, and the line is lost, if it is longer than any message may be.
bool next_line(Cursor& text, std::string& line) {
    line.clear();
    bool fits = true;
    for (std::string_view seen = text.ahead(1); !seen.empty(); seen = text.ahead(1)) {
        const auto end = seen.find('\n');
        const std::string_view part = seen.substr(0, end);
        fits = fits && line.size() + part.size() <= message_limit;
        if (fits) line += part;
        text.take(end == npos ? seen.size() : end + 1);
        if (end != npos) break;
    }
    return fits;
}

void read(Cursor& text, SourceId source, EventSink& sink) {
    Reader reader(source, sink);
    for (std::string line; !text.at_end();) {
        if (next_line(text, line)) {
            reader.take(line, std::nullopt);
        } else {
            reader.gap();
            reader.take({}, std::nullopt);
        }
    }
    reader.finish();
}

}  // namespace

std::optional<std::string_view> version_in(const Record& record) {
    const auto rest = record.after("Version: ");
    if (!rest || (!record.is_verbose() && record.level != lost_level)) return std::nullopt;
    const std::string_view version = rest->substr(0, rest->find(' '));
    return version.substr(0, version.find("-release"));
}

std::unique_ptr<LogReader> make_log_reader(SourceId source, EventSink& sink) {
    return std::make_unique<Reader>(source, sink);
}

Format log_format() { return {platform::kind::vstest_log, recognises, read, true, part_of}; }

}  // namespace testtape::vstest
