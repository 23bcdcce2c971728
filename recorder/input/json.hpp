#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape {

inline constexpr int json_depth_limit = 64;

/// To be asked before a text is parsed: the library copies, compares and writes values by recursion, and an
/// open bracket costs it 80 bytes. It looks no further than the first value.
inline bool nests_deeper_than(std::string_view json, int limit) {
    int depth = 0;
    bool quoted = false;
    json = without_byte_order_mark(json);
    for (auto at = json.find_first_not_of(blanks); at < json.size(); ++at) {
        const char c = json[at];
        if (c == '\\') ++at;
        quoted ^= c == '"';
        if (!quoted) depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
        if (depth <= 0 || depth > limit) break;
    }
    return depth > limit;
}

/// The end of a sentence about such a text.
inline std::string too_deep(int limit) {
    return "nested too deeply: the limit is " + grouped(static_cast<std::size_t>(limit)) + " levels";
}

class TooDeep : public Error {
public:
    using Error::Error;
};

/// Throws TooDeep, or the library's exception for a text that is no JSON.
inline nlohmann::json parse_json(std::string_view text) {
    if (nests_deeper_than(text, json_depth_limit)) throw TooDeep("it is " + too_deep(json_depth_limit));
    return nlohmann::json::parse(text);
}

/// Null if there is none.
inline const nlohmann::json& member(const nlohmann::json& object, std::string_view name) {
    static const nlohmann::json none;
    const auto found = object.find(name);
    return found == object.end() ? none : *found;
}

}  // namespace testtape
