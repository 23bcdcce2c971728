#include "recorder/input/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "engine/support/slices.hpp"

namespace testtape {
namespace {

constexpr std::string_view length_header = "content-length:";
constexpr std::size_t longest_head = 1024;

bool is_header(std::string_view line) {
    const auto in_name = [](unsigned char c) { return c == '-' || std::isalnum(c) != 0; };
    return contains(line, ":") && std::ranges::all_of(before(line, ":"), in_name);
}

/// The next header may be in the middle of a line, after a body with a wrong length. Or it has only begun.
FrameHead passed_over(std::string_view bytes, std::string fault) {
    std::size_t size = 1;
    while (size < bytes.size() &&
           !starts_ignoring_case(length_header, bytes.substr(size, length_header.size())))
        ++size;
    return {.size = size, .fault = std::move(fault)};
}

}  // namespace

FrameHead frame_head(std::string_view bytes, std::size_t longest_body) {
    if (const auto start = std::min(bytes.find_first_not_of(blanks), bytes.size()); start > 0)
        return {.size = start};
    const std::string_view head = bytes.substr(0, longest_head);
    std::optional<std::size_t> body;
    for (std::string_view rest = head; contains(rest, "\n") || head.size() == longest_head;) {
        const bool ends = contains(rest, "\n");
        const std::string_view line = trim(take_line(rest));
        if (ends && line.empty() && body) return {head.size() - rest.size(), body};
        const bool is_length = starts_ignoring_case(line, length_header);
        if (!ends || !is_header(line) || (is_length && body))
            return passed_over(bytes, "a message must begin with a Content-Length header");
        if (!is_length) continue;
        const std::string_view stated = trim(after(line, ":"));
        const std::int64_t length = parse_integer(stated).value_or(-1);
        if (length < 0 || std::cmp_greater(length, longest_body)) {
            return passed_over(bytes, fmt::format("Content-Length must be a number from 0 to {}, and not {}",
                                                  grouped(longest_body), shortened(stated, 40)));
        }
        body = static_cast<std::size_t>(length);
    }
    return {};
}

std::optional<Frame> take_frame(Cursor& bytes, std::size_t longest_body) {
    for (std::size_t wanted = 1; bytes.ahead(wanted).size() >= wanted;) {
        const std::string_view seen = bytes.ahead(wanted);
        FrameHead head = frame_head(seen, longest_body);
        wanted = head.size == 0 ? seen.size() + 1 : 1;
        // What stands before a header on its line is the rest of a body, whose start was already refused.
        const bool has_lines = contains(bytes.take(head.size), "\n");
        if (!head.fault.empty() && has_lines) return Frame{.fault = std::move(head.fault)};
        if (!head.body) continue;
        if (bytes.ahead(*head.body).size() < *head.body) break;
        return Frame{bytes.take(*head.body)};
    }
    return std::nullopt;
}

std::string with_content_length(std::string_view text, std::string_view more_headers) {
    return fmt::format("Content-Length: {}\r\n{}\r\n{}", text.size(), more_headers, text);
}

}  // namespace testtape
