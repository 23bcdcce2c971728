#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <stop_token>
#include <string>
#include <string_view>

#include "engine/contracts/error.hpp"

// What a module supplies in order to be served.

namespace testtape {

/// The parameters of a request are wrong. Any other Error is a request that has failed.
class BadParameters : public Error {
public:
    using Error::Error;
};

struct Call {
    const nlohmann::ordered_json& parameters;  ///< An object.
    const nlohmann::ordered_json& run_id;      ///< That of the parameters, or else the request's id.
    std::stop_token cancel;
    std::function<void(std::string_view method, nlohmann::ordered_json parameters)> notify;
};

struct Method {
    /// The requests of one lane are served in order, beside those of the other.
    enum class Lane : std::uint8_t {
        reading,
        running,  ///< It starts processes, and is cancelled when the client leaves.
    };

    Lane lane = Lane::reading;
    std::function<nlohmann::ordered_json(const Call&)> serve;
};

using Methods = std::map<std::string, Method, std::less<>>;

}  // namespace testtape
