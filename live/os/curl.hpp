#pragma once

#include <curl/curl.h>

namespace testtape {

struct Curl {
    decltype(curl_easy_init)* init;
    decltype(curl_easy_cleanup)* cleanup;
    decltype(curl_easy_setopt)* set;
    decltype(curl_easy_getinfo)* get;
    decltype(curl_easy_perform)* perform;
    decltype(curl_easy_strerror)* describe;
    decltype(curl_easy_escape)* escape;
    decltype(curl_free)* release;
};

/// Throws Error if the system lacks libcurl.
const Curl& curl();

}  // namespace testtape
