#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

namespace testtape::fleet {

/// Where a server is, and how to be let in.
struct Endpoint {
    std::string url;
    std::string user;
    std::string password;
    std::string ca_file;           ///< The only authorities to trust; empty for those of the system.
    std::chrono::seconds timeout;  ///< Of each request.
};

/// Posts to one URL. It verifies HTTPS, and follows no redirect.
class HttpClient {
public:
    struct Response {
        long status = 0;
        std::string body;
    };

    /// Throws Error for a URL that could hold a secret, without repeating it, and if libcurl is missing.
    explicit HttpClient(Endpoint endpoint);

    /// `query` is what follows the `?`. Throws Error if no whole response arrives.
    Response post(std::string_view query, std::string_view body);

    /// As a value in a query.
    [[nodiscard]] std::string escaped(std::string_view text) const;

    /// Throws Error, naming the server. The password is taken out of `what`.
    [[noreturn]] void fail(std::string_view what) const;

private:
    Endpoint endpoint_;
    std::unique_ptr<void, void (*)(void*)> handle_;
};

}  // namespace testtape::fleet
