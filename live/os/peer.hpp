#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "engine/contracts/error.hpp"
#include "live/os/child.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/loopback.hpp"
#include "recorder/input/cursor.hpp"
#include "recorder/input/frames.hpp"

namespace testtape {

/// A child that connects back to us, and the connection. Whatever waits for it throws TimeIsUp, Gone or
/// Interrupted.
class Peer final : private ByteStream {
public:
    class TimeIsUp : public std::exception {};
    class Gone : public std::exception {};

    /// For it to exit once it has reason to, and for the last words of one that has exited to arrive.
    static constexpr TimeLimit grace{1000};

    /// Starts the command that tells the child of a port.
    explicit Peer(const std::function<CommandLine(std::uint16_t port)>& command);

    /// For all that follows, from now.
    void allow(TimeLimit limit) { deadline_ = Deadline(limit); }

    /// The time is then up `linger` after a stop, for what is already on its way. Ctrl+C is left to the
    /// stopper.
    void stop_with(std::stop_token stop, TimeLimit linger) {
        stop_ = std::move(stop);
        linger_ = linger;
    }

    std::function<void(const Child&)> on_wait;  ///< Optional. Called again and again while it is waited for.

    void accept() { link_.accept(); }
    void send(std::string_view bytes);

    /// What it sends. They end when it hangs up.
    Cursor& bytes() { return bytes_; }

    /// Its next message, by the two steps of a protocol. An Error from either is told as one of `sender`.
    auto receive(const std::string& sender, const auto& next_frame, const auto& decode) try {
        const std::optional<std::string_view> text = next_frame(bytes_);
        if (!text) throw Gone();
        return decode(*text);
    } catch (const Interrupted&) {
        throw;
    } catch (const Error& error) {
        throw Error("a message from " + sender + " cannot be read: " + error.what());
    }

    Child& child() { return child_; }

    /// How it left early, as the rest of a sentence about it. The reason is its output, if none is given.
    std::string last_words(std::string reason);

private:
    std::size_t read(std::span<char> out) override { return link_.read(out); }
    void watch();

    Deadline deadline_{TimeLimit::zero()};
    std::optional<Deadline> after_exit_;
    std::stop_token stop_;
    std::optional<TimeLimit> linger_;
    Loopback link_{[this] { watch(); }};
    Cursor bytes_;
    Child child_;
};

}  // namespace testtape
