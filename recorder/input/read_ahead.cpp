#include "recorder/input/read_ahead.hpp"

#include "engine/support/second_core.hpp"

namespace testtape {
namespace {

constexpr std::size_t size_ahead = std::size_t{512} << 10U;

}  // namespace

std::size_t ReadAhead::read(std::span<char> out) {
    if (read_directly_ < size_ahead) {
        const std::size_t size = source_->read(out);
        read_directly_ += size;
        if (read_directly_ >= size_ahead) begin_next();
        return size;
    }
    if (unread_.empty() && next_.valid()) {
        const std::size_t size = next_.get();
        chunk_.swap(spare_);
        unread_ = std::string_view(chunk_).substr(0, size);
        if (size > 0) begin_next();
    }
    const std::size_t size = unread_.copy(out.data(), out.size());
    unread_.remove_prefix(size);
    return size;
}

void ReadAhead::begin_next() {
    spare_.resize(size_ahead);
    next_ = std::async(on_second_core, [this] { return source_->read(spare_); });
}

}  // namespace testtape
