#pragma once

#include <array>
#include <boost/asio/write.hpp>
#include <string>

#include "live/os/local_server.hpp"

namespace testtape {

/// One client of a LocalServer, on a socket or a named pipe.
template <class Stream>
struct LocalConnection {
    /// Answers until the client goes. Neither this nor `respond` may move meanwhile.
    void serve(const LocalServer::Respond& respond) {
        const auto on_read = [this, &respond](boost::system::error_code error, std::size_t size) {
            if (error) return;
            received.append(chunk.data(), size);
            const std::string answer = respond(received);
            boost::asio::write(stream, boost::asio::buffer(answer), error);
            serve(respond);
        };
        stream.async_read_some(boost::asio::buffer(chunk), on_read);
    }

    Stream stream;
    std::string received;
    std::array<char, 65536> chunk{};
};

}  // namespace testtape
