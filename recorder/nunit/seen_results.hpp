#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <string_view>

namespace testtape::nunit {

/// The engine's closing event repeats every result, which is a third of a dump. This tells a repeat from news
/// by its text, so that a repeat is neither parsed nor stored.
class SeenResults {
public:
    void clear();

    /// Takes the XML of a result. Its copy is indented differently, and lacks `parentId`.
    void add(std::string_view xml);
    [[nodiscard]] bool contains(std::string_view xml) const;

private:
    boost::unordered_flat_set<std::uint64_t> digests_;
};

}  // namespace testtape::nunit
