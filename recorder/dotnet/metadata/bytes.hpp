#pragma once

#include <cstdint>
#include <string_view>

#include "engine/contracts/error.hpp"

namespace testtape::dotnet::metadata {

/// Reads little-endian values from bytes that it does not own. Passing their end throws an Error that names
/// the part of the file that they are.
class Bytes {
public:
    Bytes() = default;
    Bytes(std::string_view bytes, std::string_view part) : rest_(bytes), part_(part) {}

    std::string_view take(std::uint64_t size) {
        if (size > rest_.size()) throw Error(std::string(part_) + " is cut short");
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    /// Of at most four bytes.
    std::uint32_t number(std::size_t size) {
        const std::string_view bytes = take(size);
        std::uint32_t value = 0;
        while (size > 0) value = value << 8U | static_cast<unsigned char>(bytes[--size]);
        return value;
    }

    /// The variable-length number of ECMA-335 II.23.2.
    std::uint32_t compressed() {
        std::uint32_t value = number(1);
        if (value < 0x80) return value;
        const int more = value < 0xC0 ? 1 : 3;
        value &= 0x3FU;
        for (int i = 0; i < more; ++i) value = value << 8U | number(1);
        return value;
    }

    /// Up to a zero byte, which is passed.
    std::string_view terminated() {
        const std::string_view text = take(rest_.find('\0'));
        take(1);
        return text;
    }

    [[nodiscard]] Bytes after(std::uint64_t offset) const {
        Bytes later = *this;
        later.take(offset);
        return later;
    }

    [[nodiscard]] std::uint32_t peek() const { return after(0).number(1); }

private:
    std::string_view rest_;
    std::string_view part_ = "a missing stream";
};

}  // namespace testtape::dotnet::metadata
