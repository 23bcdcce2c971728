#pragma once

#include <cstddef>
#include <mutex>
#include <set>

namespace testtape {

/// The items that a host was asked for and did not find, so that the second try can ask in another way. An
/// argument such as the time gives a test another name in each process. Any thread may use it.
class Missed {
public:
    void add(std::size_t item) {
        const std::lock_guard lock(mutex_);
        items_.insert(item);
    }

    [[nodiscard]] std::set<std::size_t> items() const {
        const std::lock_guard lock(mutex_);
        return items_;
    }

private:
    mutable std::mutex mutex_;
    std::set<std::size_t> items_;
};

}  // namespace testtape
