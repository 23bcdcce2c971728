#include "replay/shared_text.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include "engine/support/text.hpp"

namespace testtape {

struct TextPool::Texts {
    boost::unordered_flat_set<SharedText, TextHash, std::equal_to<>> all;
};

TextPool::TextPool() : texts_(std::make_unique<Texts>()) {}
TextPool::~TextPool() = default;

void TextPool::forget() { texts_ = std::make_unique<Texts>(); }

SharedText TextPool::find_or_add(std::string_view text) {
    const auto known = texts_->all.find(text);
    return known != texts_->all.end() ? *known : *texts_->all.emplace(text).first;
}

}  // namespace testtape
