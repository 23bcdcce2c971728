#include "recorder/mtp/pipe_protocol.hpp"

#include <array>
#include <map>

#include <ranges>
#include "engine/contracts/error.hpp"

namespace testtape::mtp {
namespace wire {
namespace {

/// The kinds of messages.
constexpr std::uint64_t nothing = 0;
constexpr std::uint64_t results = 6;
constexpr std::uint64_t session_event = 8;
constexpr std::uint64_t handshake = 9;
constexpr std::uint64_t starts = 10;

constexpr std::size_t word = 4;

std::string_view take(std::string_view& bytes, std::uint64_t size) {
    if (size > bytes.size()) throw Error("a message from the test application ends too soon");
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
}

/// Its low byte is first.
std::uint64_t number_in(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : std::views::reverse(bytes))
        number = number << 8U | static_cast<unsigned char>(byte);
    return number;
}

std::string bytes_of(std::uint64_t number, std::size_t size) {
    std::string bytes;
    for (; bytes.size() < size; number >>= 8U) bytes += static_cast<char>(number);
    return bytes;
}

/// By their ids. One that is missing is empty.
using Fields = std::map<std::uint64_t, std::string_view>;

Fields take_fields(std::string_view& bytes, std::size_t id_size = 2) {
    Fields fields;
    for (auto left = number_in(take(bytes, 2)); left > 0; --left) {
        const std::uint64_t id = number_in(take(bytes, id_size));
        fields[id] = take(bytes, number_in(take(bytes, word)));
    }
    return fields;
}

std::vector<Fields> list_in(std::string_view bytes) {
    std::vector<Fields> list;
    for (auto left = bytes.empty() ? 0 : number_in(take(bytes, word)); left > 0; --left)
        list.push_back(take_fields(bytes));
    return list;
}

/// A failure has its exceptions before its output.
Node node_of(Fields& fields, bool failure) {
    constexpr std::array states = {state::discovered, state::passed,    state::skipped,  state::failed,
                                   state::error,      state::timed_out, state::canceled, state::in_progress};
    const std::uint64_t number = number_in(fields[3]);
    Node node{.uid = std::string(fields[1]),
              .display_name = std::string(fields[2]),
              .state = std::string(number < states.size() ? states.at(number) : state::error),
              .message = std::string(fields[5]),
              .standard_output = std::string(fields[failure ? 7 : 6]),
              .standard_error = std::string(fields[failure ? 8 : 7])};
    if (!fields[4].empty()) node.duration = Ticks(static_cast<std::int64_t>(number_in(fields[4])));
    for (Fields& exception : list_in(failure ? fields[6] : "")) {
        if (node.message.empty()) node.message = exception[1];
        if (node.stack_trace.empty()) node.stack_trace = exception[3];
    }
    return node;
}

std::string frame(std::uint64_t kind, const std::string& body) {
    return bytes_of(word + body.size(), word) + bytes_of(kind, word) + body;
}

/// The version that the SDK speaks. An IDE is also told when each test starts.
std::string greeting() {
    const auto property = [](std::uint64_t id, const std::string& value) {
        return bytes_of(id, 1) + bytes_of(value.size(), word) + value;
    };
    return frame(handshake, bytes_of(2, 2) + property(4, "1.0.0") + property(9, "true"));
}

PipeMessage message_of(std::uint64_t kind, std::string_view body) {
    if (kind == handshake) {
        return {.kind = PipeMessage::Kind::handshake,
                .retries = take_fields(body, 1)[5] == "TestHostOrchestrator",
                .answer = greeting()};
    }
    PipeMessage message{.answer = frame(nothing, "")};
    if (kind == session_event) {
        message.kind = number_in(take_fields(body)[1]) == 0 ? PipeMessage::Kind::session_start
                                                            : PipeMessage::Kind::session_end;
    } else if (kind == results) {
        Fields lists = take_fields(body);
        for (Fields& fields : list_in(lists[3])) message.nodes.push_back(node_of(fields, false));
        for (Fields& fields : list_in(lists[4])) message.nodes.push_back(node_of(fields, true));
    } else if (kind == starts) {
        for (Fields& fields : list_in(take_fields(body)[3]))
            message.nodes.push_back(
                {std::string(fields[1]), std::string(fields[2]), std::string(state::in_progress)});
    }
    return message;
}

}  // namespace
}  // namespace wire

std::optional<PipeMessage> take_pipe_message(std::string_view& bytes) {
    if (bytes.size() < wire::word) return std::nullopt;
    const std::uint64_t size = wire::number_in(bytes.substr(0, wire::word));
    if (bytes.size() - wire::word < size) return std::nullopt;
    std::string_view body = wire::take(bytes, wire::word + size).substr(wire::word);
    const std::uint64_t kind = wire::number_in(wire::take(body, wire::word));
    return wire::message_of(kind, body);
}

}  // namespace testtape::mtp
