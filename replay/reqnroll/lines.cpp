#include "replay/reqnroll/lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape::reqnroll {
namespace {

/// Japanese features are often indented with ideographic spaces.
std::string_view without_indent(std::string_view text) {
    while (const std::size_t size = blank_at_start(text)) text.remove_prefix(size);
    return text;
}

bool has_ignore_tag(std::string_view tags) {
    tags = tags.substr(0, tags.find(" #"));
    for (auto at = tags.find('@'); at != npos;) {
        const auto next = tags.find('@', at + 1);
        if (equal_ignoring_case(trim(tags.substr(at, next - at)), "@ignore")) return true;
        at = next;
    }
    return false;
}

std::string_view language_in(std::string_view comment) {
    const auto colon = comment.find(':');
    return colon != npos && trim(comment.substr(1, colon - 1)) == "language" ? trim(comment.substr(colon + 1))
                                                                             : "";
}

class LineSplitter {
public:
    explicit LineSplitter(std::string_view text) : rest_(text) {}

    Lines split() && {
        while (!rest_.empty()) {
            const std::string_view whole = next();
            const std::string_view text = trim(without_indent(whole));
            if (text.empty() || text[0] == '#' || text[0] == '@') {
                take_prelude(text);
                continue;
            }
            line_.number = line_.last = number_;
            if (line_.first == 0) line_.first = number_;
            line_.indent = whole.size() - without_indent(whole).size();
            line_.text = text;
            if (text[0] == '|') line_.role = Role::row;
            if (text.starts_with(R"(""")") || text.starts_with("```")) take_doc_string(text.substr(0, 3));
            lines_.all.push_back(line_);
            line_ = {};
        }
        return std::move(lines_);
    }

private:
    std::string_view next() {
        const std::string_view line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
        ++number_;
        return line;
    }

    void take_prelude(std::string_view text) {
        line_.spaced = true;
        if (text.starts_with('@')) {
            if (line_.first == 0) line_.first = number_;
            line_.ignored = line_.ignored || has_ignore_tag(text);
        } else if (!text.empty() && lines_.all.empty() && lines_.language.empty()) {
            lines_.language = language_in(text);
        }
    }

    void take_doc_string(std::string_view fence) {
        const std::string_view inside = rest_;
        while (!rest_.empty()) {
            const std::size_t size = inside.size() - rest_.size();
            if (!without_indent(next()).starts_with(fence)) continue;
            line_.role = Role::doc_string;
            line_.text = inside.substr(0, size);
            line_.last = number_;
            return;
        }
        throw Error(fmt::format("line {}: this doc string is never closed", line_.number));
    }

    std::string_view rest_;
    std::uint32_t number_ = 0;
    Line line_;
    Lines lines_;
};

}  // namespace

std::string_view Line::keyword() const { return contains(text, ":") ? text.substr(0, text.find(':')) : ""; }

std::string_view Line::title() const {
    return contains(text, ":") ? without_indent(text.substr(text.find(':') + 1)) : "";
}

Lines lines_of(std::string_view text) { return LineSplitter(text).split(); }

std::vector<std::string> cells_of(std::string_view row) {
    std::vector<std::string> cells;
    std::size_t start = 1;
    for (std::size_t i = 1; i < row.size(); ++i) {
        if (row[i] == '\\') {
            ++i;
        } else if (row[i] == '|') {
            const std::string_view written = trim(without_indent(row.substr(start, i - start)));
            std::string& cell = cells.emplace_back();
            for (std::size_t k = 0; k < written.size(); ++k) {
                const bool escape = written[k] == '\\' && k + 1 < written.size() &&
                                    contains("n|\\", written.substr(k + 1, 1));
                if (escape) ++k;
                cell += escape && written[k] == 'n' ? '\n' : written[k];
            }
            start = i + 1;
        }
    }
    return cells;
}

}  // namespace testtape::reqnroll
