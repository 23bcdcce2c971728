#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

// A recording names each test some eight times: in two trees, two logs, and its start and result. So each
// distinct text is stored once.

namespace testtape {

/// A text of a TextPool, in the room of a pointer. It lasts as long as the pool.
class Text {
public:
    Text() = default;

    [[nodiscard]] std::string_view view() const {
        if (stored_ == nullptr) return "";
        std::uint32_t length = 0;
        std::memcpy(&length, stored_, sizeof length);
        return {stored_ + sizeof length, length};
    }
    operator std::string_view() const { return view(); }
    operator std::string() const { return std::string(view()); }

    [[nodiscard]] bool empty() const { return stored_ == nullptr; }
    [[nodiscard]] std::size_t size() const { return view().size(); }
    [[nodiscard]] std::size_t find(const auto&... what) const { return view().find(what...); }
    [[nodiscard]] std::size_t rfind(const auto&... what) const { return view().rfind(what...); }
    [[nodiscard]] std::string_view substr(std::size_t from,
                                          std::size_t count = std::string_view::npos) const {
        return view().substr(from, count);
    }
    [[nodiscard]] bool starts_with(const auto& part) const { return view().starts_with(part); }
    [[nodiscard]] bool ends_with(const auto& part) const { return view().ends_with(part); }

    bool operator==(const Text& other) const { return stored_ == other.stored_ || view() == other.view(); }
    std::strong_ordering operator<=>(const Text& other) const { return view() <=> other.view(); }
    bool operator==(const std::convertible_to<std::string_view> auto& other) const {
        return view() == std::string_view(other);
    }

    friend std::string operator+(std::string left, std::same_as<Text> auto right) {
        return left += right.view();
    }
    friend std::string operator+(std::same_as<Text> auto left, std::string_view right) {
        return std::string(left.view()) += right;
    }

private:
    friend class TextPool;
    explicit Text(const char* stored) : stored_(stored) {}

    const char* stored_ = nullptr;  ///< Its length, and then its bytes.
};

/// The place of a text in its pool. Equal texts have equal ids, and that of the empty text is 0.
enum class TextId : std::uint32_t {};

class TextPool {
public:
    TextPool();
    TextPool(const TextPool&) = delete;
    TextPool& operator=(const TextPool&) = delete;
    TextPool(TextPool&&) = delete;
    TextPool& operator=(TextPool&&) = delete;
    ~TextPool();

    /// Throws Error past 4 GiB.
    TextId intern(std::string_view text) { return text.empty() ? TextId() : find_or_add(text); }
    Text add(std::string_view text) { return (*this)[intern(text)]; }

    Text operator[](TextId id) const {
        const auto place = static_cast<std::uint32_t>(id);
        return place == 0 ? Text() : Text(blocks_[(place / block_size) - 1].data() + (place % block_size));
    }

    /// Frees the index. A text that is added later shares nothing with the earlier ones.
    void forget();

private:
    static constexpr std::uint32_t block_size = 1U << 16U;
    struct Index;

    TextId find_or_add(std::string_view text);
    TextId append(std::string_view text);

    std::vector<std::vector<char>> blocks_;  ///< None outgrows its first capacity, so no text moves.
    std::unique_ptr<Index> index_;
};

}  // namespace testtape

template <>
struct fmt::formatter<testtape::Text> : formatter<string_view> {
    auto format(const testtape::Text& text, format_context& context) const {
        return formatter<string_view>::format(text.view(), context);
    }
};
