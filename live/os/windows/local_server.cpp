#include "live/os/local_server.hpp"

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/windows/overlapped_ptr.hpp>
#include <boost/asio/windows/stream_handle.hpp>
#include <list>
#include <random>
#include <utility>

#include "engine/contracts/error.hpp"
#include "live/os/local_connection.hpp"
#include "live/os/windows/api.hpp"

namespace testtape {

namespace asio = boost::asio;
using boost::system::error_code;

struct LocalServer::State {
    using Connection = LocalConnection<asio::windows::stream_handle>;

    /// Each client takes one instance of the pipe.
    void accept_more() {
        constexpr DWORD buffer = 1U << 20U;
        HANDLE instance = CreateNamedPipeW(path.c_str(),
                                           PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED |
                                               (connections.empty() ? FILE_FLAG_FIRST_PIPE_INSTANCE : 0U),
                                           PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, buffer,
                                           buffer, 0, windows::owner_only());
        if (instance == INVALID_HANDLE_VALUE)
            throw Error("no named pipe can be made: " + windows::last_error().message());
        Connection& next = connections.emplace_back(Connection{{io, instance}});
        asio::windows::overlapped_ptr waiting(io,
                                              [this, &next](const error_code& error, std::size_t /*size*/) {
                                                  if (error) return;
                                                  next.serve(respond);
                                                  accept_more();
                                              });
        if (ConnectNamedPipe(instance, waiting.get()) != 0 || GetLastError() == ERROR_IO_PENDING) {
            waiting.release();
        } else {
            waiting.complete({}, 0);  // The client was first.
        }
    }

    Respond respond;
    std::wstring path;
    asio::io_context io;
    std::list<Connection> connections;
};

bool LocalServer::can_listen_at(const std::filesystem::path& /*path*/) { return true; }

LocalServer::LocalServer(const std::filesystem::path& /*path*/, Respond respond)
    : state_(std::make_unique<State>()),
      name_(fmt::format("testtape-{}-{:08x}", GetCurrentProcessId(), std::random_device()())) {
    state_->respond = std::move(respond);
    state_->path = windows::wide(R"(\\.\pipe\)" + name_);
    state_->accept_more();
}

LocalServer::~LocalServer() = default;

void LocalServer::serve(TimeLimit time) {
    state_->io.restart();
    state_->io.run_for(time);
}

}  // namespace testtape
