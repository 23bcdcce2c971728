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

void SeenResults::clear() { digests_.clear(); }

void SeenResults::add(std::string_view xml) { digests_.insert(digest_of(xml)); }

bool SeenResults::contains(std::string_view xml) const { return digests_.contains(digest_of(xml)); }

}  // namespace testtape::nunit
