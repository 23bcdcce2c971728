#include "live/os/local_server.hpp"

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <list>
#include <utility>

#include "engine/contracts/error.hpp"
#include "live/os/local_connection.hpp"

namespace testtape {

namespace asio = boost::asio;
using boost::system::error_code;

struct LocalServer::State {
    using Protocol = asio::local::stream_protocol;

    using Connection = LocalConnection<Protocol::socket>;

    void accept_more() {
        acceptor.async_accept([this](const error_code& error, Protocol::socket socket) {
            if (error) return;
            connections.emplace_back(Connection{std::move(socket)}).serve(respond);
            accept_more();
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
