#include "recorder/python/messages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"
#include "recorder/input/json.hpp"
#include "recorder/python/payloads.hpp"

// content-length: 52\r\ncontent-type: application/json\r\n\r\n{"jsonrpc":"2.0","params":{...}}
//
// A saved stream may have lost its carriage returns.

namespace testtape::python {
namespace {

constexpr std::string_view length_header = "content-length:";
constexpr std::size_t longest_header = 256;
constexpr std::int64_t longest_body = std::int64_t{1} << 30U;
constexpr int deepest_body = 1000;  // A tree of tests takes two levels for each of its own.

}  // namespace

void MessageReader::take(std::string_view bytes) {
    pending_ += bytes;
    read_frames(false);
}

void MessageReader::finish() { read_frames(true); }

void MessageReader::read_frames(bool at_end) {
    std::string_view rest = pending_;
    while (const std::size_t size = rest.empty() ? 0 : read_frame(rest, at_end)) {
        rest.remove_prefix(size);
        offset_ += size;
    }
    pending_.erase(0, pending_.size() - rest.size());
}

std::size_t MessageReader::read_frame(std::string_view bytes, bool at_end) {
    if (const std::size_t start = bytes.find(length_header); start != 0) {
        const std::size_t undecided = at_end ? 0 : std::min(bytes.size(), length_header.size());
        const std::size_t size = start != npos ? start : bytes.size() - undecided;
        if (!trim(bytes.substr(0, size)).empty()) complain("this is outside any message");
        return size;
    }
    const std::string_view head = bytes.substr(0, longest_header);
    const std::size_t gap = std::min(head.find("\n\r\n"), head.find("\n\n"));
    if (gap == npos && !at_end && head.size() < longest_header) return 0;
    const auto length = parse_integer(trim(head.substr(0, head.find('\n')).substr(length_header.size())));
    if (gap == npos || !length || *length < 0) {
        complain("a message has no usable header");
        return length_header.size();
    }
    if (*length > longest_body) {
        complain(fmt::format("a message is above the limit of {} GiB", longest_body >> 30U));
        return length_header.size();
    }
    const std::size_t body = head.find('\n', gap + 1) + 1;
    const auto size = static_cast<std::size_t>(*length);
    if (bytes.size() - body < size && !at_end) return 0;
    if (nests_deeper_than(bytes.substr(body, size), deepest_body)) {
        complain("a message is " + too_deep(deepest_body));
        return body;
    }
    auto messages = bytes.size() - body < size ? std::nullopt : read_payload(bytes.substr(body, size));
    if (!messages) {
        complain("a message is cut short, or is no payload in JSON");
        return body;
    }
    lost_ = false;
    for (Message& message : *messages) hearer_(message);
    return body + size;
}

void MessageReader::complain(std::string_view what) {
    if (std::exchange(lost_, true)) return;
    Message message{.what = Damage{fmt::format("byte {} of the messages from Python: {}", offset_, what)}};
    hearer_(message);
}

}  // namespace testtape::python
