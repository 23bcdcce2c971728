#pragma once

#include <cstddef>
#include <vector>

namespace testtape {

/// One member of all the rows of a table. While they have the same value there, it takes no memory.
template <class T>
class Column {
public:
    /// Rows are set in order, from 0.
    void set(std::size_t row, T value) {
        if (row == 0) common_ = value;
        if (values_.empty() && value == common_) return;
        if (values_.empty()) values_.assign(row, common_);
        values_.push_back(value);
    }

    T operator[](std::size_t row) const { return values_.empty() ? common_ : values_[row]; }

private:
    T common_{};
    std::vector<T> values_;
};

}  // namespace testtape
