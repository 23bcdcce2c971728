#include "live/os/curl.hpp"

#include <fmt/format.h>

#include "engine/contracts/error.hpp"
#include "live/os/system.hpp"

namespace testtape {
namespace {

/// libcurl brings some 30 libraries. Linked, they would add 5 ms to the start of every command.
template <class Function>
Function* from_curl(const char* name) try {
    return function_in_library<Function>("libcurl.so.4", name);
} catch (const Error& error) {
    throw Error(fmt::format("a history server needs libcurl. Install libcurl4: {}", error.what()));
}

}  // namespace

const Curl& curl() {
    static const Curl functions = {
        from_curl<decltype(curl_easy_init)>("curl_easy_init"),
        from_curl<decltype(curl_easy_cleanup)>("curl_easy_cleanup"),
        from_curl<decltype(curl_easy_setopt)>("curl_easy_setopt"),
        from_curl<decltype(curl_easy_getinfo)>("curl_easy_getinfo"),
        from_curl<decltype(curl_easy_perform)>("curl_easy_perform"),
        from_curl<decltype(curl_easy_strerror)>("curl_easy_strerror"),
        from_curl<decltype(curl_easy_escape)>("curl_easy_escape"),
        from_curl<decltype(curl_free)>("curl_free"),
    };
    return functions;
}

}  // namespace testtape
