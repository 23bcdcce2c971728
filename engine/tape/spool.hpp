#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/contracts/event.hpp"

namespace testtape::tape {

class BlockEncoder;

/// Keeps events for later as a tape's compressed blocks, in a small part of the memory that they would take.
class Spool {
public:
    Spool();
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;
    Spool(Spool&&) = delete;
    Spool& operator=(Spool&&) = delete;
    ~Spool();

    void append(const Event& event);

    /// Gives each event to `take`, in order. It may be called again, and `take` may not append.
    void replay(const std::function<void(Event&)>& take) const;

private:
    struct Block {
        std::size_t size;
        std::string frame;
    };

    void end_block() const;

    mutable std::unique_ptr<BlockEncoder> open_;  ///< Null until an event comes.
    mutable std::vector<Block> blocks_;
};

}  // namespace testtape::tape
