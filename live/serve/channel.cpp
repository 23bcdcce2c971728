#include "live/serve/channel.hpp"

namespace testtape {

std::optional<Frame> Channel::receive() {
    auto frame = take_frame(bytes_, message_limit);
    while (lost_ && frame && !frame->fault.empty()) frame = take_frame(bytes_, message_limit);
    lost_ = frame && !frame->fault.empty();
    return frame;
}

void Channel::send(std::string_view text) {
    const std::lock_guard lock(sending_);
    streams_.write(with_content_length(text));
}

}  // namespace testtape
