#pragma once

#include <fmt/core.h>

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <compare>
#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

// A recording names each test some eight times: in two trees, two logs, and its start and result. With a
// std::string for each mention, those names were most of the memory of every command.

namespace testtape {

/// A constant std::string in the room of a pointer. Copies share its characters, and a view of them lasts as
/// long as any copy.
class SharedText {
public:
    SharedText() = default;
    SharedText(const std::string& text) : SharedText(std::string_view(text)) {}
    SharedText(const char* text) : SharedText(std::string_view(text)) {}
    explicit SharedText(std::string_view text) : held_(text.empty() ? nullptr : new Held(text)) {}

    operator const std::string&() const { return str(); }
    operator std::string_view() const { return str(); }

    [[nodiscard]] const std::string& str() const { return held_ ? held_->text : nothing; }

    [[nodiscard]] bool empty() const { return !held_; }
    [[nodiscard]] std::size_t size() const { return str().size(); }
    [[nodiscard]] const char* data() const { return str().data(); }
    [[nodiscard]] const char* c_str() const { return str().c_str(); }
    [[nodiscard]] auto begin() const { return str().begin(); }
    [[nodiscard]] auto end() const { return str().end(); }
    [[nodiscard]] char front() const { return str().front(); }
    [[nodiscard]] char back() const { return str().back(); }
    char operator[](std::size_t at) const { return str()[at]; }

    [[nodiscard]] bool starts_with(const auto& part) const { return str().starts_with(part); }
    [[nodiscard]] bool ends_with(const auto& part) const { return str().ends_with(part); }
    [[nodiscard]] std::size_t find(const auto&... what) const { return str().find(what...); }
    [[nodiscard]] std::size_t rfind(const auto&... what) const { return str().rfind(what...); }
    [[nodiscard]] std::size_t find_first_of(const auto&... what) const {
        return str().find_first_of(what...);
    }
    [[nodiscard]] std::size_t find_last_of(const auto&... what) const { return str().find_last_of(what...); }
    [[nodiscard]] std::string substr(std::size_t from, std::size_t size = std::string::npos) const {
        return str().substr(from, size);
    }

    bool operator==(const SharedText& other) const { return held_ == other.held_ || str() == other.str(); }
    std::strong_ordering operator<=>(const SharedText& other) const { return str() <=> other.str(); }
    bool operator==(const std::convertible_to<std::string_view> auto& other) const {
        return std::string_view(str()) == std::string_view(other);
    }
    std::strong_ordering operator<=>(const std::convertible_to<std::string_view> auto& other) const {
        return std::string_view(str()) <=> std::string_view(other);
    }

    template <std::same_as<SharedText> Left>
    friend std::string operator+(const Left& left, const auto& right) {
        return left.str() + right;
    }
    template <typename Left, std::same_as<SharedText> Right>
        requires(!std::same_as<Left, Right>)
    friend std::string operator+(Left left, const Right& right) {
        return std::move(left) + right.str();
    }

private:
    struct Held : boost::intrusive_ref_counter<Held> {
        explicit Held(std::string_view characters) : text(characters) {}
        std::string text;
    };

    static inline const std::string nothing;
    boost::intrusive_ptr<const Held> held_;
};

/// Hands out one SharedText for all equal texts. What it gave outlives it.
class TextPool {
public:
    TextPool();
    TextPool(const TextPool&) = delete;
    TextPool& operator=(const TextPool&) = delete;
    TextPool(TextPool&&) = delete;
    TextPool& operator=(TextPool&&) = delete;
    ~TextPool();

    SharedText operator()(std::string_view text) { return text.empty() ? SharedText() : find_or_add(text); }

    /// Frees its index. Later texts share nothing with earlier ones.
    void forget();

private:
    struct Texts;
    SharedText find_or_add(std::string_view text);

    std::unique_ptr<Texts> texts_;
};

}  // namespace testtape

template <>
struct fmt::formatter<testtape::SharedText> : formatter<string_view> {
    auto format(const testtape::SharedText& text, format_context& context) const {
        return formatter<string_view>::format(text.str(), context);
    }
};
