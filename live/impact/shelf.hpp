#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/contracts/values.hpp"
#include "live/impact/map.hpp"
#include "live/readers.hpp"

namespace testtape::impact {

/// The maps in the tapes of earlier runs. It reads no more tapes than it must.
class Shelf {
public:
    /// `inputs`, if there are any, take the place of the state folder's tapes.
    Shelf(const Readers& readers, const std::filesystem::path& state, std::vector<std::string> inputs);

    /// The newest of the suite, and those that may know more of some tests, as the other shards' do. Throws
    /// Error, with a clause, if there is none, or if a damaged tape may have had a newer one.
    std::vector<Map> maps_of(const std::string& suite);

private:
    void read_next();

    Readers readers_;
    bool is_given_;
    std::vector<std::string> unread_;  ///< The newest last.
    std::vector<Payload> found_;
    std::string damage_;  ///< Nothing is read after it.
};

}  // namespace testtape::impact
