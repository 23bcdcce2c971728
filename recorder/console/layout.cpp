#include "recorder/console/layout.hpp"

#include <utility>

#include "recorder/console/entry.hpp"
#include "recorder/console/scan.hpp"

namespace testtape::console {
namespace {

constexpr std::size_t longest_unknown_prefix = 120;

bool alike_in_prefix(char a, char b) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    return a == b || (is_digit(a) && is_digit(b));
}

bool has_prefix(std::string_view text, std::string_view prefix) {
    return text.size() >= prefix.size() && (text.size() == prefix.size() || text[prefix.size()] == ' ') &&
           std::ranges::equal(prefix, text.substr(0, prefix.size()), alike_in_prefix);
}

/// The whole words with which both start, whatever their digits.
std::string_view shared_words(std::string_view one, std::string_view other) {
    one = one.substr(0, longest_unknown_prefix);
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(one, other, alike_in_prefix).in1 - one.begin());
    if (same == other.size() && one.substr(same).starts_with(' ')) return one.substr(0, same);
    const std::size_t blank = one.substr(0, same).rfind(' ');
    return blank == npos ? std::string_view() : trim(one.substr(0, blank));
}

bool starts_or_ends_run(std::string_view text) {
    const Entry entry = shape_of(text);
    return entry.telling && (entry.is_opening() || entry.kind >= Kind::verdict_passed) &&
           entry.kind != Kind::module_end;
}

std::string common_prefix(const std::vector<Line>& lines) {
    for (std::size_t i = 0; i + 2 < lines.size(); ++i) {
        const std::string_view text = lines[i].text;
        const std::string_view prefix =
            std::min(shared_words(text, lines[i + 1].text), shared_words(text, lines[i + 2].text));
        // Source code quotes a console behind the sign of a comment, which has neither.
        if (prefix.find_first_of("0123456789|") == npos ||
            !starts_or_ends_run(trim(text.substr(prefix.size()))))
            continue;
        const auto with_it =
            std::ranges::count_if(lines, [&](const Line& line) { return has_prefix(line.text, prefix); });
        return 2 * with_it > std::ssize(lines) ? std::string(prefix) : "";
    }
    return "";
}

std::size_t width_of(const Line& line) {
    return static_cast<std::size_t>(line.indent + line.trailing) + length_in_characters(line.text);
}

}  // namespace

bool strip_common_prefix(std::vector<Line>& lines) {
    const std::string prefix = common_prefix(lines);
    // Otherwise it is a test that passes on the output of another run.
    if (prefix.empty() || std::ranges::any_of(lines, [&](const Line& line) {
            return !has_prefix(line.text, prefix) && starts_or_ends_run(line.text);
        }))
        return false;
    bool after_blank = false;
    for (Line& line : lines) {
        if (has_prefix(line.text, prefix)) {
            Line bare = undecorated(
                std::string_view(line.text).substr(std::min(prefix.size() + 1, line.text.size())));
            bare.number = line.number;
            bare.after_blank = line.after_blank;
            line = std::move(bare);
        }
        line.after_blank |= std::exchange(after_blank, line.text.empty());
    }
    std::erase_if(lines, [](const Line& line) { return line.text.empty(); });
    return true;
}

void unwrap(std::vector<Line>& lines) {
    constexpr std::size_t narrowest = 60;
    std::size_t width = 0;
    for (const Line& line : lines) width = std::max(width, width_of(line));
    const auto is_full = [&](const Line& line) { return width_of(line) == width; };
    if (width < narrowest || std::ranges::count_if(lines, is_full) < 2) return;

    std::vector<Line> joined;
    bool shows_more = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        Line& whole = joined.emplace_back(lines[i]);
        const std::size_t first = i;
        // A line may also end at the width by chance, and the next is then one of its own.
        while (is_full(lines[i]) && i + 1 < lines.size() && lines[i + 1].number == lines[i].number + 1 &&
               shape_of(lines[i + 1].text).kind == Kind::other) {
            whole.text.append(static_cast<std::size_t>(lines[i].trailing + lines[i + 1].indent), ' ');
            whole.text += lines[++i].text;
        }
        if (i == first) continue;
        const Entry shape = shape_of(whole.text);
        shows_more |= (shape.telling || shape.duration) && shape.kind != shape_of(lines[first].text).kind;
    }
    if (shows_more) lines = std::move(joined);
}

}  // namespace testtape::console
