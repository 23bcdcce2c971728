#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace testtape {

/// Listens on a free port of 127.0.0.1 for the one connection that a child makes.
class Loopback {
public:
    /// Called in every operation, and again every few milliseconds while it waits. It throws to give up,
    /// which closes the connection.
    using Watch = std::function<void()>;

    explicit Loopback(Watch watch);
    Loopback(const Loopback&) = delete;
    Loopback& operator=(const Loopback&) = delete;
    Loopback(Loopback&&) = delete;
    Loopback& operator=(Loopback&&) = delete;
    ~Loopback();

    [[nodiscard]] std::uint16_t port() const;

    /// Then stops listening.
    void accept();

    /// Fills some of `out` and returns how much: 0 if the peer has gone.
    std::size_t read(std::span<char> out);

    /// False if the peer has gone.
    bool write(std::string_view bytes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace testtape
