#include "engine/tape/columns.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <utility>

namespace testtape::tape {
namespace {

constexpr std::size_t most_digits = 18;
constexpr std::int64_t no_number = -1;

std::int64_t get_varint(const flatbuffers::Vector<std::uint8_t>& bytes, std::uint32_t& next) {
    std::uint64_t zigzag = 0;
    for (unsigned shift = 0; shift < 64 && next < bytes.size(); shift += 7) {
        const std::uint8_t byte = bytes[next++];
        zigzag |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80U) return static_cast<std::int64_t>((zigzag >> 1U) ^ (0 - (zigzag & 1U)));
    }
    throw Error("a column ends early");
}

struct Numbered {
    std::string_view stem;
    std::int64_t number = no_number;
};

/// Leading zeros stay in the stem, as a number has none.
Numbered split_number(std::string_view text) {
    Numbered split{text};
    std::int64_t value = 0;
    std::int64_t place = 1;
    for (std::size_t digits = 1; digits <= std::min(text.size(), most_digits); ++digits, place *= 10) {
        const int digit = text[text.size() - digits] - '0';
        if (digit < 0 || digit > 9) break;
        value += digit * place;
        if (digit != 0 || digits == 1) split = {{text.data(), text.size() - digits}, value};
    }
    return split;
}

}  // namespace

void put_varint(std::vector<std::uint8_t>& bytes, std::int64_t value) {
    auto zigzag = (static_cast<std::uint64_t>(value) << 1U) ^ (value < 0 ? ~std::uint64_t{0} : 0);
    for (; zigzag >= 0x80U; zigzag >>= 7U) bytes.push_back(static_cast<std::uint8_t>(zigzag | 0x80U));
    bytes.push_back(static_cast<std::uint8_t>(zigzag));
}

[[gnu::flatten]] std::int64_t StringPool::intern(std::string_view text, std::int64_t guess) {
    if (text.empty()) return 0;
    if (at(guess) == text) return guess;
    const auto hash = static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()));
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = hash & mask;
    for (; slots_[index].number != 0; index = (index + 1) & mask) {
        if (slots_[index].hash == hash && at(slots_[index].number) == text) return slots_[index].number;
    }
    const auto number = static_cast<std::uint32_t>(starts_.size() - 1);
    slots_[index] = {hash, number};
    text_ += text;
    starts_.push_back(text_.size());
    put_varint(lengths_, static_cast<std::int64_t>(text.size()));
    if (starts_.size() * 2 > slots_.size()) grow();
    return number;
}

[[gnu::noinline]] void StringPool::grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 4));
    const std::size_t mask = slots_.size() - 1;
    for (const Slot& slot : old) {
        if (slot.number == 0) continue;
        std::size_t index = slot.hash & mask;
        while (slots_[index].number != 0) index = (index + 1) & mask;
        slots_[index] = slot;
    }
}

std::vector<std::string_view> read_strings(const schema::Block& block) {
    std::vector<std::string_view> strings = {""};
    std::string_view rest = flatbuffers::GetStringView(block.text());
    const auto* lengths = block.text_lengths();
    for (std::uint32_t next = 0; lengths != nullptr && next < lengths->size();) {
        const auto length = static_cast<std::size_t>(get_varint(*lengths, next));
        if (length == 0 || length > rest.size()) throw Error("a string lies outside the block");
        strings.push_back(rest.substr(0, length));
        rest.remove_prefix(length);
    }
    return strings;
}

[[gnu::flatten]] void ColumnWriter::Column::add(std::int64_t value) {
    for (; zeros > 0; --zeros) bytes.push_back(0);
    put_varint(bytes, value);
}

void ColumnWriter::numbered(Col stem, Col number, std::string_view value, Numbers coding) {
    const Numbered split = split_number(value);
    text(stem, split.stem);
    put(number, split.number, coding);
}

void ColumnWriter::ending_in(Col flag, Col head, std::string_view value, std::string_view tail) {
    const bool ends = value.ends_with(tail);
    number(flag, ends);
    text(head, value.substr(0, value.size() - (ends ? tail.size() : 0)));
}

flatbuffers::Offset<schema::Columns> ColumnWriter::build(flatbuffers::FlatBufferBuilder& builder) const {
    std::vector<flatbuffers::Offset<schema::Column>> built;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        std::vector<std::uint8_t> bytes = columns_[i].bytes;
        bytes.resize(bytes.size() + columns_[i].zeros);
        if (!bytes.empty()) built.push_back(schema::CreateColumnDirect(builder, static_cast<Col>(i), &bytes));
    }
    if (built.empty()) return {};
    return schema::CreateColumnsDirect(builder, &built);
}

ColumnReader::ColumnReader(const schema::Columns* columns, const std::vector<std::string_view>& strings)
    : strings_(&strings) {
    if (columns == nullptr || columns->columns() == nullptr) return;
    for (const auto* column : *columns->columns()) {
        const auto index = static_cast<std::size_t>(column->name());
        if (index >= column_count || column->values() == nullptr) continue;
        columns_[index].bytes = column->values();
        items_left_ = std::max<std::size_t>(items_left_, column->values()->size());
    }
    items_left_ *= 3;  // A row has three lists: properties, payload fields and attachments.
}

std::int64_t ColumnReader::get(Col column, Numbers coding) {
    auto& [bytes, next, last] = columns_[static_cast<std::size_t>(column)];
    const std::int64_t stored = bytes != nullptr ? get_varint(*bytes, next) : 0;
    last = coding == Numbers::deltas ? plus(last, stored) : stored;
    return last;
}

std::size_t ColumnReader::get_count(Col column) {
    const auto count = static_cast<std::size_t>(get(column, Numbers::plain));
    if (count > items_left_) throw Error("a list is longer than its columns");
    items_left_ -= count;
    return count;
}

void ColumnReader::text(Col column, std::string& value) {
    const auto number = static_cast<std::size_t>(get(column, Numbers::deltas));
    if (number >= strings_->size()) throw Error("a column names a string that is not there");
    if (number != 0) value.append((*strings_)[number]);
}

void ColumnReader::numbered(Col stem, Col number, std::string& value, Numbers coding) {
    text(stem, value);
    if (const auto stored = get(number, coding); stored != no_number) {
        const fmt::format_int digits(stored);
        value.append(digits.data(), digits.size());
    }
}

void ColumnReader::ending_in(Col flag, Col head, std::string& value, std::string_view tail) {
    text(head, value);
    if (get(flag, Numbers::plain) != 0) value += tail;
}

}  // namespace testtape::tape
