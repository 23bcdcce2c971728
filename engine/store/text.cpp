#include "engine/store/text.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <xxhash.h>
#include <boost/unordered/unordered_flat_set.hpp>

#include "engine/contracts/error.hpp"

namespace testtape {

struct TextPool::Index {
    /// Hashes and compares ids by their texts.
    struct ByText {
        using is_transparent = void;

        [[nodiscard]] std::string_view text(TextId id) const { return (*pool)[id]; }
        [[nodiscard]] static std::string_view text(std::string_view itself) { return itself; }

        std::size_t operator()(const auto& key) const {
            const std::string_view bytes = text(key);
            return XXH3_64bits(bytes.data(), bytes.size());
        }
        bool operator()(const auto& a, const auto& b) const { return text(a) == text(b); }

        const TextPool* pool;
    };

    explicit Index(const TextPool& pool) : ids(0, ByText{&pool}, ByText{&pool}) {}

    boost::unordered_flat_set<TextId, ByText, ByText> ids;
};

TextPool::TextPool() : index_(std::make_unique<Index>(*this)) {}
TextPool::~TextPool() = default;

void TextPool::forget() { index_ = std::make_unique<Index>(*this); }

TextId TextPool::find_or_add(std::string_view text) {
    const auto known = index_->ids.find(text);
    return known != index_->ids.end() ? *known : *index_->ids.insert(append(text)).first;
}

TextId TextPool::append(std::string_view text) {
    const auto length = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(text.size()));
    const std::size_t needed = length.size() + text.size();
    if (blocks_.empty() || blocks_.back().size() + needed > block_size) {
        if (blocks_.size() + 1 == block_size)
            throw Error("the inputs have more than 4 GiB of names and messages, which is the limit");
        blocks_.emplace_back().reserve(std::max<std::size_t>(needed, block_size));
    }
    std::vector<char>& block = blocks_.back();
    const std::size_t place = (blocks_.size() * block_size) + block.size();
    block.insert(block.end(), length.begin(), length.end());
    block.insert(block.end(), text.begin(), text.end());
    return static_cast<TextId>(place);
}

}  // namespace testtape
