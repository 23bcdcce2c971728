#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "engine/support/time.hpp"

// For the files that write JSON. The library is slow to compile, so no other header includes this one.

namespace testtape {

using Json = nlohmann::ordered_json;

template <class T, class Convert>
Json or_null(const std::optional<T>& value, const Convert& convert) {
    return value ? Json(convert(*value)) : Json();
}

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class Items, class Convert>
Json array_of(const Items& items, const Convert& convert) {
    Json array = Json::array();
    for (const auto& item : items) array.push_back(convert(item));
    return array;
}

/// Bytes that are not UTF-8 become U+FFFD.
inline std::string text_of(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace testtape
