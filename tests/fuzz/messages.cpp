#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>

#include "live/serve/channel.hpp"
#include "recorder/mtp/protocol.hpp"
#include "recorder/python/reader.hpp"
#include "recorder/vstest/protocol.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"

namespace testtape::fuzz {
namespace {

/// A Channel takes the standard streams for itself, so they are put back.
void serve(std::string_view input) {
    const int own_input = dup(STDIN_FILENO);
    const int own_output = dup(STDOUT_FILENO);
    const int file = memfd_create("input", 0);
    if (pwrite(file, input.data(), input.size(), 0) < 0) throw std::logic_error("the input cannot be held");
    dup2(file, STDIN_FILENO);
    Channel channel;
    dup2(own_input, STDIN_FILENO);
    dup2(own_output, STDOUT_FILENO);
    for (const int descriptor : {own_input, own_output, file}) close(descriptor);
    while (channel.receive()) {
    }
}

void hear_vstest(Cursor& bytes) {
    while (const auto frame = vstest::next_frame(bytes)) vstest::decode(*frame);
}

void hear_application(Cursor& bytes) {
    while (const auto frame = mtp::next_frame(bytes)) mtp::decode(*frame);
}

/// A line for each payload.
void hear_python(std::string_view payloads) {
    std::string file = "messages\n";
    while (!payloads.empty()) {
        const std::string_view payload = take_until(payloads, '\n');
        file += "content-length: " + std::to_string(payload.size()) +
                "\r\ncontent-type: application/json\r\n\r\n";
        file += payload;
    }
    use_files(file, {python::messages_format()});
}

}  // namespace

void take_messages(std::string_view input) {
    const std::size_t peer = take_choice(input, 7);
    MemoryStream stream(input);
    Cursor bytes(stream);
    // Most mutations break a frame's length, so each protocol's texts are also given without frames.
    allowing_refusal([&] {
        switch (peer) {
            case 0: return serve(input);
            case 1: return hear_vstest(bytes);
            case 2: return hear_application(bytes);
            case 3: return use_files("messages\n" + std::string(input), {python::messages_format()});
            case 4: vstest::run_request({}, vstest::decode(input).tests, ""); return;
            case 5: mtp::run_request(mtp::decode(input).nodes); return;
            default: return hear_python(input);
        }
    });
}

}  // namespace testtape::fuzz
