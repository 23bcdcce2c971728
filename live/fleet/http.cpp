#include "live/fleet/http.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/log.hpp"
#include "engine/support/text.hpp"
#include "live/os/curl.hpp"

namespace testtape::fleet {
namespace {

constexpr std::chrono::seconds longest_to_connect(15);
constexpr std::size_t largest_response = std::size_t{256} << 20U;

void set_option(CURL* handle, CURLoption option, auto value) {
    if (const CURLcode code = curl().set(handle, option, value); code != CURLE_OK)
        throw Error(fmt::format("libcurl refuses a setting: {}", curl().describe(code)));
}

Endpoint checked(Endpoint endpoint) {
    const std::string_view url = endpoint.url;
    if (url.find_first_of("@?#") != npos) {
        throw Error(
            "--server: the URL may hold no user, password or query. Set CLICKHOUSE_USER and "
            "CLICKHOUSE_PASSWORD, and use --database");
    }
    const auto has_scheme = [&](std::string_view scheme) {
        return url.size() > scheme.size() && equal_ignoring_case(url.substr(0, scheme.size()), scheme);
    };
    if (!has_scheme("https://") && !has_scheme("http://"))
        throw Error("--server: give the URL of the HTTP interface, as https://HOST:8443 or http://HOST:8123");
    if (!endpoint.ca_file.empty() && !has_scheme("https://"))
        throw Error("--ca-file is only for a URL that starts with https://");
    return endpoint;
}

std::size_t append_to_body(char* bytes, std::size_t /*one*/, std::size_t size, void* target) noexcept try {
    auto& body = *static_cast<std::string*>(target);
    if (body.size() + size > largest_response) return 0;
    body.append(bytes, size);
    return size;
} catch (const std::bad_alloc&) {
    return 0;
}

std::string advice_on(CURLcode code) {
    switch (code) {
        case CURLE_OPERATION_TIMEDOUT: return ". If the server is only slow, raise --timeout";
        case CURLE_PEER_FAILED_VERIFICATION: return ". For a private authority, use --ca-file";
        case CURLE_WRITE_ERROR: return ". The answer is too large: lower --limit";
        default: return "";
    }
}

}  // namespace

HttpClient::HttpClient(Endpoint endpoint)
    : endpoint_(checked(std::move(endpoint))), handle_(curl().init(), curl().cleanup) {
    CURL* const handle = handle_.get();
    if (handle == nullptr) throw std::bad_alloc();
    set_option(handle, CURLOPT_USERAGENT, "testtape");
    set_option(handle, CURLOPT_TIMEOUT, static_cast<long>(endpoint_.timeout.count()));
    set_option(handle, CURLOPT_CONNECTTIMEOUT,
               static_cast<long>(std::min(endpoint_.timeout, longest_to_connect).count()));
    set_option(handle, CURLOPT_WRITEFUNCTION, &append_to_body);
    if (!endpoint_.user.empty() || !endpoint_.password.empty()) {
        set_option(handle, CURLOPT_USERNAME, endpoint_.user.empty() ? "default" : endpoint_.user.c_str());
        set_option(handle, CURLOPT_PASSWORD, endpoint_.password.c_str());
    }
    if (!endpoint_.ca_file.empty()) {
        set_option(handle, CURLOPT_CAINFO, endpoint_.ca_file.c_str());
        // Only OpenSSL has a folder of authorities to forget, and only Schannel insists on a list of
        // revocations.
        curl().set(handle, CURLOPT_CAPATH, static_cast<const char*>(nullptr));
        set_option(handle, CURLOPT_SSL_OPTIONS, static_cast<long>(CURLSSLOPT_REVOKE_BEST_EFFORT));
    }
}

HttpClient::Response HttpClient::post(std::string_view query, std::string_view body) {
    CURL* const handle = handle_.get();
    Response response;
    std::array<char, CURL_ERROR_SIZE> detail{};
    set_option(handle, CURLOPT_URL, fmt::format("{}?{}", endpoint_.url, query).c_str());
    set_option(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    set_option(handle, CURLOPT_POSTFIELDS, body.empty() ? "" : body.data());
    set_option(handle, CURLOPT_WRITEDATA, &response.body);
    set_option(handle, CURLOPT_ERRORBUFFER, detail.data());
    const CURLcode code = curl().perform(handle);
    set_option(handle, CURLOPT_ERRORBUFFER, static_cast<char*>(nullptr));
    if (code != CURLE_OK) fail((detail[0] != 0 ? detail.data() : curl().describe(code)) + advice_on(code));
    curl().get(handle, CURLINFO_RESPONSE_CODE, &response.status);
    verbose("sent {} to {}, which answered HTTP {}", counted(body.size(), "byte"), endpoint_.url,
            response.status);
    return response;
}

std::string HttpClient::escaped(std::string_view text) const {
    const std::unique_ptr<char, void (*)(void*)> value(
        curl().escape(handle_.get(), text.data(), static_cast<int>(text.size())), curl().release);
    if (!value) throw std::bad_alloc();
    return value.get();
}

void HttpClient::fail(std::string_view what) const {
    constexpr std::size_t longest_message = 600;
    const std::string& secret = endpoint_.password;
    const std::string safe = secret.empty() ? std::string(what) : replaced(what, secret, "***");
    throw Error(fmt::format("{}: {}", endpoint_.url, shortened(safe, longest_message)));
}

}  // namespace testtape::fleet
