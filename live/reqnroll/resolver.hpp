#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "analyzers/reqnroll/outcomes.hpp"

namespace testtape {

/// `X.feature` or `X.feature:LINE`.
struct FeaturePlace {
    std::filesystem::path file;
    std::optional<std::uint32_t> line;
};

/// Nothing for an argument of another form.
std::optional<FeaturePlace> feature_place_in(std::string_view argument);

/// Reads features and their generated code, each again only when its file has changed. One thread at a time.
class Resolver {
public:
    /// Throws Error, naming the file.
    std::shared_ptr<const reqnroll::Mapping> mapping_of(const std::filesystem::path& feature);

    /// Throws Error also for a line that is in no scenario.
    reqnroll::Excerpt excerpt_at(const FeaturePlace& place);

    void forget() { entries_.clear(); }

private:
    struct Stamp {
        std::filesystem::path path;
        std::filesystem::file_time_type time;
        std::uintmax_t size = 0;
        bool operator==(const Stamp&) const = default;
    };

    struct Entry {
        Stamp of_feature;
        Stamp of_code;
        std::shared_ptr<const reqnroll::Generated> generated;
        std::shared_ptr<const reqnroll::Mapping> mapping;
    };

    static Stamp stamp_of(const std::filesystem::path& path);

    std::map<std::filesystem::path, Entry> entries_;
};

}  // namespace testtape
