#include "engine/tape/spool.hpp"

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
    for (const std::string& block : blocks_) decode_block(block, take);
}

void Spool::end_block() const {
    blocks_.emplace_back(open_->finish());
    open_.reset();
}

}  // namespace testtape::tape
