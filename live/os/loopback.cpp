#include "live/os/loopback.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <optional>
#include <utility>

#include "engine/contracts/error.hpp"
#include "live/os/deadline.hpp"

namespace testtape {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

struct Loopback::State {
    Watch watch;
    asio::io_context io;
    tcp::acceptor acceptor{io};
    tcp::socket socket{io};
    std::optional<error_code> outcome;  ///< Of the operation in hand.
    std::size_t transferred = 0;

    auto completion() {
        outcome.reset();
        return [this](const error_code& error, std::size_t size = 0) {
            outcome = error;
            transferred = size;
        };
    }

    error_code finish() {
        io.restart();
        try {
            do {
                io.run_one_for(wait_slice);
                watch();
            } while (!outcome);
        } catch (...) {
            // The operation must not outlive its buffer.
            acceptor.close();
            socket.close();
            io.run();
            throw;
        }
        return *outcome;
    }
};

Loopback::Loopback(Watch watch) : state_(std::make_unique<State>()) {
    state_->watch = std::move(watch);
    try {
        state_->acceptor = tcp::acceptor(state_->io, {asio::ip::address_v4::loopback(), 0}, false);
    } catch (const boost::system::system_error& error) {
        throw Error("no port can be opened on 127.0.0.1: " + error.code().message());
    }
}

Loopback::~Loopback() = default;

std::uint16_t Loopback::port() const { return state_->acceptor.local_endpoint().port(); }

void Loopback::accept() {
    state_->acceptor.async_accept(state_->socket, state_->completion());
    if (const error_code error = state_->finish()) {
        throw Error("no connection can be accepted on 127.0.0.1: " + error.message());
    }
    state_->acceptor.close();
    state_->socket.set_option(tcp::no_delay(true));
}

std::size_t Loopback::read(std::span<char> out) {
    state_->socket.async_read_some(asio::buffer(out.data(), out.size()), state_->completion());
    return state_->finish() ? 0 : state_->transferred;
}

bool Loopback::write(std::string_view bytes) {
    asio::async_write(state_->socket, asio::buffer(bytes), state_->completion());
    return !state_->finish();
}

}  // namespace testtape
