#include "live/os/local_server.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/write.hpp>
#include <list>
#include <utility>

#include "engine/contracts/error.hpp"

namespace testtape {

namespace asio = boost::asio;
using boost::system::error_code;

struct LocalServer::State {
    using Protocol = asio::local::stream_protocol;

    struct Connection {
        Protocol::socket socket;
        std::string received;
        std::array<char, 65536> chunk{};
    };

    void accept_more() {
        acceptor.async_accept([this](const error_code& error, Protocol::socket socket) {
            if (error) return;
            read_more(connections.emplace_back(Connection{std::move(socket)}));
            accept_more();
        });
    }

    void read_more(Connection& from) {
        from.socket.async_read_some(asio::buffer(from.chunk),
                                    [this, &from](error_code error, std::size_t size) {
                                        if (error) return;
                                        from.received.append(from.chunk.data(), size);
                                        const std::string answer = respond(from.received);
                                        asio::write(from.socket, asio::buffer(answer), error);
                                        read_more(from);
                                    });
    }

    Respond respond;
    asio::io_context io;
    Protocol::acceptor acceptor{io};
    std::list<Connection> connections;
};

bool LocalServer::can_listen_at(const std::filesystem::path& path) {
    constexpr std::size_t longest = 103;
    return path.native().size() <= longest;
}

LocalServer::LocalServer(const std::filesystem::path& path, Respond respond)
    : state_(std::make_unique<State>()), name_(path.string()) {
    state_->respond = std::move(respond);
    try {
        state_->acceptor = State::Protocol::acceptor(state_->io, State::Protocol::endpoint(path.string()));
    } catch (const boost::system::system_error& error) {
        throw Error(
            fmt::format("{}: no socket can be opened there: {}", path.string(), error.code().message()));
    }
    state_->accept_more();
}

LocalServer::~LocalServer() = default;

void LocalServer::serve(TimeLimit time) {
    state_->io.restart();
    state_->io.run_for(time);
}

}  // namespace testtape
