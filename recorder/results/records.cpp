#include "recorder/results/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/results/markup.hpp"
#include "schemas/platform.hpp"
#include "schemas/results.hpp"

namespace testtape::results {
namespace {

namespace damage = platform::damage;

constexpr std::size_t head_size = std::size_t{64} << 10U;
constexpr std::size_t depth_limit = 200;

Payload text_payload(std::string_view text) {
    if (trim(text).empty()) return {};
    return {.type = std::string(payload::text), .version = 1, .data = std::string(text)};
}

std::uint32_t line_at(std::span<const Mark> marks, std::ptrdiff_t offset) {
    const auto after = std::ranges::upper_bound(marks, static_cast<std::size_t>(offset), {}, &Mark::offset);
    return std::prev(after)->line;
}

class Document {
public:
    Document(Cursor& text, Report& report, Reader& reader)
        : text_(&text), report_(&report), reader_(&reader) {}

    /// From the root's start tag to its end.
    void read() {
        do {
            line_ = text_->line();
            take(take_token(*text_));
        } while (depth_ > 0 && !text_->at_end());
        if (depth_ == 0) return;
        report_->damage(text_->line(), damage::cut,
                        fmt::format("the file ends here, inside <{}>", open_[depth_ - 1].name));
        while (depth_ > 0) close(0);
    }

private:
    /// A record whose end is still to come.
    struct Open {
        std::string name;
        Role role = Role::branch;
        std::string text;  ///< Without the records in it.
        std::vector<Mark> marks;
    };

    void take(const Token& token) {
        using enum Token::Kind;
        const Role role = token.name.empty() ? Role::detail : reader_->role_of(token.name);
        if (token.kind == broken) {
            take_broken(token, role);
        } else if (role == Role::detail) {
            append(token);
        } else if (token.kind == end) {
            take_end(token);
        } else {
            begin(token, role);
            if (token.kind == empty) close(line_);
        }
    }

    void take_broken(const Token& token, Role role) {
        const std::string text(token.text);
        const std::string name(token.name);
        if (depth_ == 0 && text_->at_end()) {
            report_->damage(text_->line(), damage::cut, fmt::format("the file ends here, inside <{}>", name));
        } else if (!text_->at_end()) {
            report_->damage(line_, damage::unreadable, "this is not well-formed XML: a tag has no end");
        }
        if (depth_ == 0 || role != Role::detail) {
            report_->keep(line_, text_payload(text));
        } else if (text_->at_end()) {
            // The start of a value must not pass for the value.
            report_->keep(line_, text_payload(text));
            append({.text = text.starts_with("</") ? "<" : '<' + name});
        } else {
            // What may be the start of an element must spoil the record. A lone `<` is only text.
            append({.text = name.empty() ? "&lt;" : std::string_view(text)});
        }
    }

    void take_end(const Token& token) {
        std::size_t depth = depth_;
        while (depth > 0 && open_[depth - 1].name != token.name) --depth;
        if (depth == 0) {
            report_->damage(line_, damage::unreadable, fmt::format("</{}> has no start", token.name));
            return;
        }
        while (depth_ > depth) close_unended();
        append(token);
        close(line_);
    }

    void begin(const Token& token, Role role) {
        if (depth_ > 0 && open_[depth_ - 1].role == Role::leaf) close_unended();
        if (depth_ == depth_limit) {
            throw Error(
                fmt::format("line {}: suites and results are nested more than {} deep", line_, depth_limit));
        }
        if (depth_ > 0) {
            std::string& around = open_[depth_ - 1].text;
            around.erase(around.find_last_not_of(blanks) + 1);
        }
        if (depth_ == open_.size()) open_.emplace_back();
        Open& record = open_[depth_++];
        record.name = token.name;
        record.role = depth_ == 1 ? Role::branch : role;
        record.text.clear();
        record.marks.clear();
        append(token);
        if (record.role != Role::branch) return;
        scratch_ = record.text;
        if (token.kind == Token::Kind::start) scratch_.insert(scratch_.size() - 1, 1, '/');
        parse();
        reader_->open(current());
    }

    void append(const Token& token) {
        Open& record = open_[depth_ - 1];
        if (!token.name.empty()) record.marks.push_back({record.text.size(), line_});
        const auto mended = mended_utf8(token.text);
        scratch_ = mended ? *mended : token.text;
        if (mended && !std::exchange(undecodable_, true) && !text_->at_end())
            report_->blemish(line_, "some bytes here are not UTF-8. Save the file as UTF-8");
        const auto illegal = mend_characters(scratch_, token.kind != Token::Kind::verbatim);
        if (illegal != npos && !std::exchange(illegal_, true) && !text_->at_end()) {
            const auto lines = std::ranges::count(std::string_view(scratch_).substr(0, illegal), '\n');
            report_->blemish(line_ + static_cast<std::uint32_t>(lines),
                             "this is not well-formed XML: it has an illegal character or reference");
        }
        record.text += scratch_;
    }

    void close_unended() {
        const Open& record = open_[depth_ - 1];
        report_->damage(record.marks.front().line, damage::unreadable,
                        fmt::format("this <{}> has no end", record.name));
        close(0);
    }

    void close(std::uint32_t end_line) {
        const std::string& text = open_[depth_ - 1].text;
        scratch_ = text;
        const pugi::xml_parse_result parsed = parse();
        Record record = current();
        record.end_line = end_line;
        record.whole = static_cast<bool>(parsed);
        if (!parsed && end_line != 0) {
            report_->damage(
                line_at(record.marks, parsed.offset), damage::unreadable,
                fmt::format("this <{}> is not well-formed XML ({})", record.name, parsed.description()));
        }
        if (!parsed) report_->keep(record.line, text_payload(text));
        reader_->close(record);
        --depth_;
    }

    /// After an error pugixml keeps what it has read. It knows only the five entities of XML itself.
    pugi::xml_parse_result parse() {
        scratch_ += '\n';  // pugixml overwrites the last byte.
        return parsed_.load_buffer_inplace(scratch_.data(), scratch_.size(),
                                           pugi::parse_cdata | pugi::parse_escapes | pugi::parse_comments,
                                           pugi::encoding_utf8);
    }

    [[nodiscard]] Record current() const {
        const Open& record = open_[depth_ - 1];
        return {.name = record.name,
                .node = parsed_.first_child(),
                .line = record.marks.front().line,
                .depth = depth_ - 1,
                .marks = record.marks};
    }

    Cursor* text_;
    Report* report_;
    Reader* reader_;
    std::vector<Open> open_;  ///< Those from depth_ on only keep their room.
    std::size_t depth_ = 0;
    std::uint32_t line_ = 1;  ///< Of the token.
    std::string scratch_;
    pugi::xml_document parsed_;
    bool undecodable_ = false;
    bool illegal_ = false;
};

}  // namespace

std::uint32_t Record::line_of(pugi::xml_node element) const {
    return element.empty() ? line : line_at(marks, element.offset_debug());
}

void read_documents(Cursor& text, SourceId source, EventSink& sink, bool (*recognises)(std::string_view),
                    MakeReader make_reader) {
    const auto head = [&] { return text.ahead(head_size).substr(0, head_size); };
    for (bool more = true; more;) {
        Report report(source, sink);
        const std::uint32_t first_line = text.line();
        const std::string_view start = head();
        const std::string prolog(text.take(start.size() - from_root(start).size()));
        report.keep(first_line, text_payload(prolog));
        Document(text, report, *make_reader(report)).read();

        text.skip_blanks();
        more = !text.at_end() && recognises(head());
        if (more || text.at_end()) continue;
        report.move_to(0);
        const std::uint32_t line = text.line();
        const std::string_view rest = text.rest();
        if (!from_root(rest).empty() || rest.starts_with("</")) {
            report.damage(line, damage::unreadable, "more XML follows the end of the results");
        }
        report.keep(line, text_payload(rest));
    }
}

}  // namespace testtape::results
