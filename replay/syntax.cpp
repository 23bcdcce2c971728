#include "replay/syntax.hpp"

#include <fmt/format.h>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape {

void check_filter_depth(std::size_t depth) {
    if (depth > filter_depth_limit) {
        throw Error(
            fmt::format("the filter is nested more than {} deep, which is the limit", filter_depth_limit));
    }
}

TextRange trimmed(std::string_view text, TextRange range) {
    while (const std::size_t blank = blank_at_start(range.in(text))) range.begin += blank;
    std::size_t end = range.begin;
    for (std::size_t at = range.begin; at < range.end;) {
        const std::size_t blank = blank_at_start(text.substr(at));
        at += blank > 0 ? blank : 1;
        if (blank == 0) end = at;
    }
    return {range.begin, end};
}

}  // namespace testtape
