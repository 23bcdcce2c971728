#include "recorder/input/cursor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "engine/contracts/error.hpp"

namespace testtape {
namespace {

constexpr std::size_t chunk = std::size_t{64} << 10U;

}  // namespace

void Cursor::restart(std::uint32_t line) {
    begin_ = end_ = counted_ = 0;
    line_ = line;
    ended_ = false;
}

std::size_t Cursor::find(std::string_view text, std::size_t offset) {
    for (;;) {
        const auto seen = buffered();
        const auto found = text.size() == 1 ? seen.find(text.front(), offset) : seen.find(text, offset);
        if (found != npos) return found;
        if (seen.size() >= text.size()) offset = std::max(offset, seen.size() - text.size() + 1);
        if (!fill()) return npos;
    }
}

std::string_view Cursor::take(std::size_t size) {
    const auto taken = ahead(size).substr(0, size);
    begin_ += taken.size();
    return taken;
}

void Cursor::skip_blanks() {
    const auto blank = [](char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; };
    do {
        while (begin_ < end_ && blank(buffer_[begin_])) ++begin_;
    } while (begin_ == end_ && fill());
}

std::uint32_t Cursor::line() {
    const std::string_view passed(buffer_.data() + counted_, begin_ - counted_);
    for (auto at = passed.find('\n'); at != npos; at = passed.find('\n', at + 1)) ++line_;
    counted_ = begin_;
    return line_;
}

std::size_t Cursor::read(std::span<char> out) {
    return take(std::min(out.size(), ahead(1).size())).copy(out.data(), out.size());
}

bool Cursor::fill() {
    if (ended_) return false;
    if (end_ - begin_ > limit_) {
        throw Error(
            fmt::format("line {}: what starts here is above the limit of {} MiB", line(), limit_ >> 20U));
    }
    if (buffer_.size() - end_ < chunk) {
        if (begin_ > 0) {
            line();
            std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
            end_ -= begin_;
            begin_ = counted_ = 0;
        }
        if (buffer_.size() - end_ < chunk) buffer_.resize(end_ + 2 * chunk);
    }
    const std::size_t size = stream_->read({buffer_.data() + end_, chunk});
    end_ += size;
    ended_ = size == 0;
    return !ended_;
}

}  // namespace testtape
