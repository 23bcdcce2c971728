#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/contracts/values.hpp"
#include "engine/support/text.hpp"
#include "schemas/events_generated.h"

// ColumnWriter and ColumnReader have the same operations, so layout.hpp states each event's columns once for
// both directions.

namespace testtape::tape {

using Col = schema::ColumnName;
inline constexpr std::size_t column_count = static_cast<std::size_t>(Col::MAX) + 1;

inline std::int64_t ticks_of(Ticks ticks) { return ticks.count(); }
inline std::int64_t ticks_of(Instant instant) { return instant.time_since_epoch().count(); }

// Differences wrap, so that any two values have one.
inline std::int64_t minus(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
}
inline std::int64_t plus(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

void put_varint(std::vector<std::uint8_t>& bytes, std::int64_t value);

/// The distinct strings of one block. Number 0 is the empty string.
class StringPool {
public:
    /// `guess` is a number that the text may have. Most rows repeat the row before, which spares the hash.
    std::int64_t intern(std::string_view text, std::int64_t guess = 0);
    [[nodiscard]] std::string_view at(std::int64_t number) const {
        const auto index = static_cast<std::size_t>(number);
        return {text_.data() + starts_[index], starts_[index + 1] - starts_[index]};
    }
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const std::vector<std::uint8_t>& lengths() const { return lengths_; }

private:
    /// A hash table with open addressing, whose keys are in text_. A node-based map took a tenth of an
    /// import.
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t number = 0;
    };
    void grow();

    std::vector<Slot> slots_ = std::vector<Slot>(1024);
    std::vector<std::size_t> starts_ = {0, 0};
    std::string text_;
    std::vector<std::uint8_t> lengths_;
};

/// The inverse of StringPool. The views point into the block.
std::vector<std::string_view> read_strings(const schema::Block& block);

/// How the number at the end of a string is stored.
enum class Numbers : std::uint8_t { plain, deltas };

class ColumnWriter {
public:
    explicit ColumnWriter(StringPool& pool) : pool_(&pool) {}

    /// An integer, a flag or an enum.
    template <class T>
    void number(Col column, const T& value, Numbers coding = Numbers::plain) {
        put(column, static_cast<std::int64_t>(value), coding);
    }

    /// An enum whose values end at `last`.
    template <class T>
    void choice(Col column, const T& value, T /*last*/) {
        number(column, value);
    }

    [[gnu::always_inline]] void text(Col column, std::string_view value) {
        const auto last = columns_[static_cast<std::size_t>(column)].last;
        put(column, value.empty() ? 0 : pool_->intern(value, last), Numbers::deltas);
    }

    /// A string that often ends in a number, such as `0-1002`.
    void numbered(Col stem, Col number, std::string_view value, Numbers coding);

    /// A string that often ends in another one of the row.
    void ending_in(Col flag, Col head, std::string_view value, std::string_view tail);

    /// An optional time, less `base`.
    template <class T>
    void time(Col present, Col column, const std::optional<T>& value, std::int64_t base, Numbers coding) {
        number(present, value.has_value());
        if (value) put(column, minus(ticks_of(*value), base), coding);
    }

    template <class T, class Each>
    void list(Col count, const std::vector<T>& items, const Each& each) {
        number(count, items.size());
        for (const T& item : items) each(item);
    }

    flatbuffers::Offset<schema::Columns> build(flatbuffers::FlatBufferBuilder& builder) const;

private:
    [[gnu::always_inline]] void put(Col column, std::int64_t value, Numbers coding) {
        Column& to = columns_[static_cast<std::size_t>(column)];
        const std::int64_t stored = coding == Numbers::deltas ? minus(value, to.last) : value;
        to.last = value;
        if (stored == 0) {
            ++to.zeros;
        } else {
            to.add(stored);
        }
    }

    struct Column {
        std::vector<std::uint8_t> bytes;
        std::size_t zeros = 0;  ///< They follow the bytes. Most values are 0, and counting them is quicker.
        std::int64_t last = 0;

        void add(std::int64_t value);
    };

    StringPool* pool_;
    std::array<Column, column_count> columns_;
};

/// Fills in values that are fresh. Throws Error where the columns do not hold what is asked of them.
class ColumnReader {
public:
    /// `columns` may be null. Both arguments must outlive the reader.
    ColumnReader(const schema::Columns* columns, const std::vector<std::string_view>& strings);

    template <class T>
    void number(Col column, T& value, Numbers coding = Numbers::plain) {
        value = static_cast<T>(get(column, coding));
    }

    /// A value from a newer writer reads as the enum's 0.
    template <class T>
    void choice(Col column, T& value, T last) {
        const auto stored = get(column, Numbers::plain);
        value = stored >= 0 && stored <= static_cast<std::int64_t>(last) ? static_cast<T>(stored) : T{};
    }

    void text(Col column, std::string& value);
    void numbered(Col stem, Col number, std::string& value, Numbers coding);
    void ending_in(Col flag, Col head, std::string& value, std::string_view tail);

    template <class T>
    void time(Col present, Col column, std::optional<T>& value, std::int64_t base, Numbers coding) {
        if (get(present, Numbers::plain) != 0) value = T(Ticks(plus(get(column, coding), base)));
    }

    template <class T, class Each>
    void list(Col count, std::vector<T>& items, const Each& each) {
        items.resize(get_count(count));
        for (T& item : items) each(item);
    }

private:
    std::int64_t get(Col column, Numbers coding);
    std::size_t get_count(Col column);

    struct Column {
        const flatbuffers::Vector<std::uint8_t>* bytes = nullptr;
        std::uint32_t next = 0;
        std::int64_t last = 0;
    };

    const std::vector<std::string_view>* strings_;
    std::array<Column, column_count> columns_;
    /// Every list item takes a byte of some column, so no lists can claim more items than this.
    std::size_t items_left_ = 0;
};

}  // namespace testtape::tape
