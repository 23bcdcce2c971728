#include "live/os/curl.hpp"

namespace testtape {

const Curl& curl() {
    static const Curl functions = {curl_easy_init,    curl_easy_cleanup,  curl_easy_setopt, curl_easy_getinfo,
                                   curl_easy_perform, curl_easy_strerror, curl_easy_escape, curl_free};
    return functions;
}

}  // namespace testtape
