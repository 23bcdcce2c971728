#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace testtape::nunit {

/// The engine's closing event repeats every result, which is a third of a dump. This tells a repeat from news
/// by its text, so that a repeat is neither parsed nor stored.
class SeenResults {
public:
    void clear();

    /// Takes the XML of a result. Its copy is indented differently, and lacks `parentId`.
    void add(std::string_view xml);
    bool contains(std::string_view xml);

private:
    std::vector<std::uint64_t> digests_;
    std::size_t sorted_ = 0;  ///< So many at the front are in order.
};

}  // namespace testtape::nunit
