#include "live/reqnroll/resolver.hpp"

#include <fmt/format.h>

#include <limits>

#include "engine/contracts/error.hpp"
#include "engine/support/shell.hpp"
#include "live/os/disk.hpp"
#include "recorder/reqnroll/project.hpp"

namespace testtape {
namespace {

auto read_named(const std::filesystem::path& path, const auto& read) {
    try {
        return read(text_of_file(path));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", path.string(), error.what()));
    }
}

}  // namespace

std::optional<FeaturePlace> feature_place_in(std::string_view argument) {
    if (reqnroll::is_feature_file(argument)) return FeaturePlace{argument};
    const auto colon = argument.rfind(':');
    if (colon == npos || !reqnroll::is_feature_file(argument.substr(0, colon))) return std::nullopt;
    const auto line = parse_integer(argument.substr(colon + 1));
    if (!line || *line < 1 || *line > std::numeric_limits<std::uint32_t>::max())
        throw Error(fmt::format("{}: what follows the colon must be a line, counted from 1", argument));
    return FeaturePlace{argument.substr(0, colon), static_cast<std::uint32_t>(*line)};
}

Resolver::Stamp Resolver::stamp_of(const std::filesystem::path& path) {
    std::error_code ignored;
    return {path, os::last_write_time(path, ignored), std::filesystem::file_size(path, ignored)};
}

std::shared_ptr<const reqnroll::Mapping> Resolver::mapping_of(const std::filesystem::path& feature) {
    Entry& entry = entries_[feature];
    const auto code = reqnroll::generated_code_of(feature);
    if (Stamp now = code ? stamp_of(*code) : Stamp{}; now != entry.of_code) {
        entry = {};
        const auto read = [](const std::string& text) {
            return std::make_shared<const reqnroll::Generated>(reqnroll::read_generated(text));
        };
        if (code) entry.generated = read_named(*code, read);
        entry.of_code = std::move(now);
    }
    if (Stamp now = stamp_of(feature); now != entry.of_feature) {
        entry.mapping = read_named(feature, [&](const std::string& text) {
            return std::make_shared<const reqnroll::Mapping>(text, entry.generated);
        });
        entry.of_feature = std::move(now);
    }
    return entry.mapping;
}

reqnroll::Excerpt Resolver::excerpt_at(const FeaturePlace& place) {
    reqnroll::Excerpt excerpt{{place.file.generic_string(), mapping_of(place.file)}};
    if (!place.line) return excerpt;
    const reqnroll::Feature& feature = excerpt.document.mapping->feature();
    excerpt.scenario = feature.scenario_in(*place.line, *place.line);
    if (!excerpt.scenario) {
        throw Error(
            fmt::format("{0}:{1}: there is no scenario on this line. `testtape scenarios {2}` lists them",
                        place.file.string(), *place.line, typable(place.file.string())));
    }
    excerpt.row = feature.scenarios[*excerpt.scenario].row_at(*place.line);
    return excerpt;
}

}  // namespace testtape
