#include "recorder/nunit/dump_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <utility>

#include "engine/support/text.hpp"
#include "recorder/nunit/engine_events.hpp"
#include "recorder/nunit/entries.hpp"
#include "recorder/nunit/escaped_stream.hpp"
#include "recorder/vstest/runsettings_reader.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

constexpr std::size_t longest_tag = 64;
constexpr std::string_view root_start = "<NUnitXml>";
constexpr std::string_view root_end = "</NUnitXml>";
constexpr std::string_view event_start = "<NUnitTestEvent>";
constexpr std::string_view event_end = "</NUnitTestEvent>";

bool starts_line(std::string_view text, std::size_t at) {
    const auto before = text.substr(0, at).find_last_not_of(" \t");
    return before == npos || text[before] == '\n';
}

/// Not counting blank ones and code fences.
std::size_t lines_of_text(std::string_view text) {
    std::size_t lines = 0;
    for (auto at = text.find_first_not_of(" \t\r\n"); at != npos;
         at = text.find_first_not_of(" \t\r\n", text.find('\n', at))) {
        if (!text.substr(at).starts_with("```")) ++lines;
    }
    return lines;
}

/// A paste may lack the header, and a wiped dump has only its last line. Source code holds these tags too,
/// but not at the start of a line; and a console may show the closing tag, but among other lines.
bool recognises(std::string_view head) {
    for (const std::string_view tag : {root_start, std::string_view("<RunningBy>"), event_start, root_end}) {
        for (auto at = head.find(tag); at != npos; at = head.find(tag, at + 1)) {
            if (!starts_line(head, at) && !head.substr(0, at).ends_with("?>")) continue;
            if (tag != root_end) return true;
            const std::string_view before = head.substr(0, at);
            return !contains(before, "<?xml") && lines_of_text(before) <= 2 &&
                   lines_of_text(head.substr(at + tag.size())) <= 1;
        }
    }
    return false;
}

/// Scans the envelope, which looks like XML and is not, and hands each part to the one that knows it.
class DumpReader {
public:
    DumpReader(Cursor& text, SourceId source, EventSink& sink)
        : text_(&text), source_(source), sink_(&sink), out_(source, sink) {}

    void read() {
        for (text_->skip_blanks(); !text_->at_end(); text_->skip_blanks()) {
            line_ = text_->line();
            out_.move_to(line_);
            read_item();
        }
        if (!out_.has_session()) begin_session();
        end_session();
    }

private:
    void read_item() {
        if (text_->skip(root_start)) {
            if (out_.has_session()) end_session();
            begin_session();
            out_.shape(shape::header);
        } else if (text_->at("<?xml ") &&
                   text_->ahead(longest_tag).substr(0, longest_tag).find("?>") != npos) {
            text_->take(text_->find("?>") + 2);
        } else if (text_->at(root_end) && (inside_ || !out_.has_session())) {
            close();
        } else if (inside_ || (at_structure(0) && !text_->at("</"))) {
            if (!inside_) begin_session();
            read_content();
        } else {
            gather_text();
        }
    }

    void read_content() {
        if (text_->skip(event_start)) {
            read_event();
        } else if (text_->at("<test-run")) {
            read_tree();
        } else if (text_->skip("<VSTest input/>")) {
            out_.enter_run();
            out_.shape(shape::input_block);
        } else if (text_->skip("<TestPackage>:")) {
            out_.enter_run();
            out_.subject(role::package, trim(text_->take(text_->find("\n"))));
        } else if (text_->skip("TFSFilter:")) {
            read_filter_line(shape::tfs_label);
        } else if (text_->skip("Microsoft Test Filter:")) {
            read_filter_line(shape::microsoft_label);
        } else if (text_->at("<!--")) {
            out_.shape(shape::comment);
            const std::size_t end = end_of_content(0, "-->");
            out_.opaque(payload::entry, text_->take(text_->at("-->", end) ? end + 3 : end));
        } else if (!text_->skip("</VSTest input/>") && !text_->skip("</TestPackage>") &&
                   !text_->skip("\\n")) {  // Around ParsedTestCases, the adapter writes \n for a line feed.
            read_entry();
        }
    }

    void read_tree() {
        out_.enter_run();
        const std::size_t tag_end = text_->find(">");
        if (contains(text_->ahead(tag_end).substr(0, tag_end), " result='")) {
            engine_.read_event(*text_);
            damaged("the closing event that starts here has lost its opening tag");
        } else if (!engine_.read_tree(*text_)) {
            damaged("the tree of tests that starts here is not well-formed");
        }
    }

    void read_event() {
        out_.enter_run();
        text_->skip_blanks();
        bool sound = false;
        if (text_->at("&lt;")) {
            out_.shape(shape::escaped);
            escaped_text_.restart(text_->line());
            sound = engine_.read_event(escaped_text_);
            escaped_text_.skip_blanks();
            while (!escaped_text_.at_end()) {
                out_.opaque(payload::text, escaped_text_.take(escaped_text_.ahead(1).size()));
                sound = false;
            }
        } else {
            if (text_->at("<") && !text_->at("</")) out_.shape(shape::raw);
            sound = engine_.read_event(*text_);
            text_->skip_blanks();
        }
        if (!text_->skip(event_end) || !sound) damaged("the test event that starts here is not well-formed");
    }

    void read_filter_line(std::string_view label) {
        out_.enter_run();
        out_.shape(label);
        const std::string string(trim(text_->take(end_of_content(0, {}))));
        if (text_->at_end()) {
            out_.opaque(payload::text, string);
        } else {
            out_.selection(stage::request, language::filter_string, string);
        }
    }

    void read_entry() {
        const std::size_t tag_end =
            text_->at("<") ? text_->ahead(longest_tag * 16).substr(0, longest_tag * 16).find('>') : npos;
        const std::string_view tag = tag_end == npos ? "" : text_->ahead(tag_end).substr(1, tag_end - 1);
        if (tag.empty() || std::isalpha(static_cast<unsigned char>(tag.front())) == 0) {
            read_stray_text(end_of_content(1, {}));
            return;
        }
        if (tag.ends_with('/')) {
            out_.opaque(payload::entry, text_->take(tag_end + 1));
            return;
        }
        const std::string name(contains(tag, "=") ? tag.substr(0, tag.find_first_of(blanks)) : tag);
        std::string end_tag = fmt::format("</{}>", name);
        const bool explore = name == topic::explore;
        // Up to 4.0, the entry that begins Explore ends with the wrong tag.
        const std::size_t end = end_of_content(tag_end + 1, explore ? "</NUnit" : end_tag);
        const bool mismatched = explore && text_->at("</NUnitExecution>", end);
        if (mismatched) end_tag = "</NUnitExecution>";
        if (!text_->at(end_tag, end)) {
            read_stray_text(end);
            return;
        }
        const std::string_view whole = text_->take(end + end_tag.size());
        if (!entries_.read(name, whole.substr(tag_end + 1, end - tag_end - 1), line_) ||
            name.size() + 1 < tag_end) {
            out_.opaque(payload::entry, whole);
        }
        if (explore) out_.shape(mismatched ? shape::mismatched_tag : shape::matched_tag);
    }

    /// The offset of `closer`, or of the next line that starts a new part of the dump, or of the end.
    std::size_t end_of_content(std::size_t from, std::string_view closer) {
        for (std::size_t at = from;; ++at) {
            const std::string_view seen = text_->ahead(at + 1);
            if (at >= seen.size()) return seen.size();
            const char next = seen[at];
            if (!closer.empty() && next == closer.front() && text_->at(closer, at)) return at;
            if (next == '<' && starts_line(text_->ahead(at), at) && at_structure(at)) return at;
        }
    }

    bool at_structure(std::size_t offset) {
        return is_envelope_tag(text_->ahead(offset + longest_tag).substr(offset, longest_tag)) ||
               (inside_ && text_->at("<test-run ", offset));
    }

    void read_stray_text(std::size_t size) {
        out_.opaque(payload::text, text_->take(size));
        damaged("the text that starts here is no part of a dump");
    }

    /// A part that the end of the file cut short is no damage of its own: end_session reports the cut.
    void damaged(std::string what) {
        text_->skip_blanks();
        if (text_->at_end()) return;
        out_.move_to(line_);
        out_.damage(damage::unreadable, std::move(what));
    }

    /// Text above or below a dump, such as a title or a code fence, is kept and harms nothing.
    void gather_text() {
        if (around_.empty()) around_line_ = line_;
        // Blank lines are skipped before this is called, and must still count.
        if (!around_.empty()) around_.append(line_ - std::min(line_, around_end_), '\n');
        around_end_ = line_ + 1;
        const std::size_t end = text_->find("\n");
        around_ += text_->take(end == npos ? npos : end + 1);
        if (around_.size() > Cursor::default_limit / 64 && out_.has_session()) keep_gathered_text();
    }

    void keep_gathered_text() {
        if (around_.empty()) return;
        vstest::read_pasted_runsettings(around_, around_line_, source_, *sink_);
        out_.move_to(around_line_);
        out_.opaque(payload::text, std::exchange(around_, {}));
        out_.move_to(line_);
    }

    void begin_session() {
        out_.begin_session();
        inside_ = true;
        keep_gathered_text();
    }

    void close() {
        text_->skip(root_end);
        if (!inside_) {
            const auto cut_off = [&](std::string_view sign) { return contains(around_, sign); };
            const bool alone = std::ranges::none_of(std::array{"<", "&lt;", "...", "…"}, cut_off);
            begin_session();
            if (alone) out_.shape(shape::wiped);
        }
        out_.leave_run();
        out_.shape(shape::closed);
        inside_ = false;
    }

    void end_session() {
        keep_gathered_text();
        if (!inside_) return;
        out_.move_to(text_->line());
        out_.damage(damage::cut, "the dump ends here, without its closing tag");
        out_.move_to(line_);
    }

    Cursor* text_;
    SourceId source_;
    EventSink* sink_;
    DumpEvents out_;
    Entries entries_{out_};
    EngineEvents engine_{out_};
    EscapedStream escaped_{*text_};
    Cursor escaped_text_{escaped_};
    std::uint32_t line_ = 1;  ///< Of the item that is being read.
    bool inside_ = false;     ///< Of a dump. A file may hold several, and other text between them.
    std::string around_;
    std::uint32_t around_line_ = 0;
    std::uint32_t around_end_ = 0;  ///< The line after it.
};

void read(Cursor& text, SourceId source, EventSink& sink) { DumpReader(text, source, sink).read(); }

}  // namespace

Format dump_format() { return {dump_kind, recognises, read}; }

}  // namespace testtape::nunit
