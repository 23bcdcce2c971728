#include "recorder/nunit/input_list.hpp"

#include <algorithm>
#include <vector>

#include "engine/support/text.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

constexpr std::string_view legend = "(DisplayName : FQN : Id)";
constexpr std::string_view separator = " : ";
constexpr std::size_t id_size = 36;

/// A web page keeps indentation as no-break spaces.
std::string_view unindented(std::string_view text) {
    while (const std::size_t blank = blank_at_start(text)) text.remove_prefix(blank);
    return trim(text);
}

bool ends_in_id(std::string_view row) {
    if (row.size() < id_size + separator.size()) return false;
    const std::string_view id = row.substr(row.size() - id_size);
    return row.substr(0, row.size() - id_size).ends_with(separator) &&
           id.find_first_not_of("0123456789abcdefABCDEF-") == npos;
}

/// Which ` : ` parts the two names. A full name ends in its display name; where the settings make it
/// otherwise, both still hold the same separators, so it is the middle one.
std::size_t find_split(std::string_view names) {
    std::vector<std::size_t> splits;
    for (auto at = names.find(separator); at != npos; at = names.find(separator, at + 1)) {
        if (names.substr(at + separator.size()).ends_with(names.substr(0, at))) splits.push_back(at);
    }
    if (!splits.empty()) return splits.back();
    for (auto at = names.find(separator); at != npos; at = names.find(separator, at + 1))
        splits.push_back(at);
    return splits.empty() ? npos : splits[splits.size() / 2];
}

bool read_row(std::string_view row, DumpEvents& out) {
    const std::string_view names = row.substr(0, row.size() - id_size - separator.size());
    const std::size_t split = find_split(names);
    if (split == npos) return false;
    out.emit(TestRequested{{.id = std::string(row.substr(row.size() - id_size)),
                            .name = std::string(names.substr(0, split)),
                            .full_name = std::string(names.substr(split + separator.size()))}});
    return true;
}

}  // namespace

void read_input_list(std::string_view content, std::uint32_t line, DumpEvents& out) {
    out.shape(shape::input_list);
    const auto unreadable = [&](std::string_view text) {
        out.opaque(payload::text, text);
        out.damage(damage::unreadable, "a line of the list of selected tests cannot be read");
    };
    std::size_t start = npos;  // Of the row that is being gathered.
    for (std::size_t at = 0; at < content.size(); ++line) {
        const std::size_t end = std::min(content.find('\n', at), content.size());
        const std::string_view text = unindented(content.substr(at, end - at));
        if (start == npos && !text.empty() && text != legend) {
            start = at;
            out.move_to(line);
        }
        if (start != npos && ends_in_id(text)) {
            const std::string_view row = unindented(content.substr(start, end - start));
            if (!read_row(row, out)) unreadable(row);
            start = npos;
        }
        at = end + 1;
    }
    if (start != npos) unreadable(content.substr(start));
}

}  // namespace testtape::nunit
