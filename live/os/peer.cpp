#include "live/os/peer.hpp"

#include <fmt/format.h>

#include "live/excerpt.hpp"
#include "live/os/interrupt.hpp"

namespace testtape {

Peer::Peer(const std::function<CommandLine(std::uint16_t port)>& command)
    : bytes_(*this, longest_message), child_(command(link_.port())) {}

void Peer::send(std::string_view bytes) {
    if (!link_.write(bytes)) throw Gone();
}

std::string Peer::last_words(std::string reason) {
    const std::optional<int> exit_code = child_.wait(grace);
    if (reason.empty()) reason = excerpt(lines_of(child_.output()));
    return fmt::format("{} before it was done{}{}",
                       exit_code ? fmt::format("exited with code {}", *exit_code) : "hung up",
                       reason.empty() ? "" : ": ", reason);
}

void Peer::watch() {
    if (on_wait) on_wait(child_);
    if (!stop_.stop_possible()) throw_if_interrupted();
    if (linger_ && stop_.stop_requested()) allow(*std::exchange(linger_, std::nullopt));
    if (child_.poll() && !after_exit_) after_exit_.emplace(grace);
    if (after_exit_ && after_exit_->passed()) throw Gone();
    if (!after_exit_ && deadline_.passed()) throw TimeIsUp();
}

}  // namespace testtape
