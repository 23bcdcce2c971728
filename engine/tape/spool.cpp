#include "engine/tape/spool.hpp"

#include "engine/support/compression.hpp"
#include "engine/tape/block_decoder.hpp"
#include "engine/tape/block_encoder.hpp"

namespace testtape::tape {

Spool::Spool() = default;
Spool::~Spool() = default;

void Spool::append(const Event& event) {
    if (!open_) open_ = std::make_unique<BlockEncoder>();
    open_->add(event);
    if (open_->is_full()) end_block();
}

void Spool::replay(const std::function<void(Event&)>& take) const {
    if (open_) end_block();
    for (const auto& [size, frame] : blocks_) decode_block(decompressed(frame, size), take);
}

void Spool::end_block() const {
    const std::string_view bytes = open_->finish();
    blocks_.push_back({bytes.size(), compressed(bytes, 1)});
    open_.reset();
}

}  // namespace testtape::tape
