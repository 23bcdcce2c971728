#include "replay/syntax.hpp"

#include <fmt/format.h>

#include "engine/support/text.hpp"

namespace testtape {

void check_filter_depth(std::size_t depth, std::size_t limit) {
    if (depth > limit) throw FilterTooLarge(fmt::format("is nested more than {} deep", grouped(limit)));
}

void check_filter_length(std::size_t bytes) {
    constexpr std::size_t limit = std::size_t{32} << 20U;
    if (bytes > limit) throw FilterTooLarge(fmt::format("is longer than {} MiB", limit >> 20U));
}

void check_filter_conditions(std::size_t count) {
    constexpr std::size_t limit = 250'000;
    if (count > limit) throw FilterTooLarge(fmt::format("has more than {} conditions", grouped(limit)));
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
