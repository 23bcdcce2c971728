#include "recorder/nunit/seen_results.hpp"

#include <xxhash.h>

#include <algorithm>

#include "engine/support/text.hpp"

namespace testtape::nunit {
namespace {

std::uint64_t digest_of(std::string_view xml) {
    const std::size_t tag_end = std::min(xml.find('>'), xml.size());
    std::string_view tag = xml.substr(0, tag_end);
    tag = tag.substr(0, tag.rfind('\'') + 1);
    // The engine puts it last.
    if (const auto last = tag.rfind(' '); last != npos && tag.substr(last).starts_with(" parentId=")) {
        tag = tag.substr(0, last);
    }
    if (tag.empty()) tag = xml.substr(0, tag_end);
    std::uint64_t digest = XXH3_64bits(tag.data(), tag.size());
    for (xml = trim(xml.substr(std::min(tag_end + 1, xml.size()))); !xml.empty();) {
        const std::size_t end = xml.find('<', xml.starts_with("<![CDATA[") ? xml.find("]]>") : 1);
        const std::string_view part = trim(xml.substr(0, end));
        digest = XXH3_64bits_withSeed(part.data(), part.size(), digest);
        xml.remove_prefix(std::min(end, xml.size()));
    }
    return digest;
}

}  // namespace

void SeenResults::clear() {
    digests_.clear();
    sorted_ = 0;
}

void SeenResults::add(std::string_view xml) { digests_.push_back(digest_of(xml)); }

bool SeenResults::contains(std::string_view xml) {
    if (sorted_ < digests_.size()) {
        const auto middle = digests_.begin() + static_cast<std::ptrdiff_t>(sorted_);
        std::sort(middle, digests_.end());
        std::ranges::inplace_merge(digests_, middle);
        sorted_ = digests_.size();
    }
    return std::ranges::binary_search(digests_, digest_of(xml));
}

}  // namespace testtape::nunit
