#include "recorder/python/messages.hpp"

#include <fmt/format.h>

#include "engine/support/text.hpp"
#include "recorder/input/frames.hpp"
#include "recorder/input/json.hpp"
#include "recorder/python/payloads.hpp"

namespace testtape::python {
namespace {

constexpr std::size_t longest_body = std::size_t{1} << 30U;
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
    const auto [body, length, fault] = frame_head(bytes, longest_body);
    if (body == 0 && at_end) complain("a message has no whole header");
    if (!fault.empty()) complain(fault);
    if (!length) return body;
    const std::size_t size = *length;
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
