#include "live/dotnet/build_facts.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/slices.hpp"
#include "live/generations/listing.hpp"
#include "recorder/input/json.hpp"
#include "schemas/origin.hpp"

namespace testtape::dotnet {
namespace {

struct Dependencies {
    std::map<std::string, std::string> packages;
    std::set<std::string, std::less<>> their_files;
};

Dependencies dependencies_of(std::filesystem::path assembly) {
    const auto json =
        nlohmann::json::parse(contents_if_any(assembly.replace_extension(".deps.json")), nullptr, false);
    Dependencies found;
    for (const nlohmann::json& target : member(json, "targets")) {
        for (const auto& library : target.items()) {
            const std::string& key = library.key();
            if (member(member(member(json, "libraries"), key), "type") != "package") continue;
            found.packages.emplace(before(key, "/"), after(key, "/"));
            for (const auto& file : member(library.value(), "runtime").items())
                found.their_files.emplace(file_name(file.key()));
        }
    }
    return found;
}

}  // namespace

std::vector<Field> build_facts(std::span<const std::filesystem::path> assemblies) {
    std::string hashes;
    std::string versions;
    for (const std::filesystem::path& assembly : assemblies) {
        const std::string suite = assemblies.size() > 1 ? assembly.string() : "";
        const Dependencies dependencies = dependencies_of(assembly);
        for (const auto& [name, version] : dependencies.packages)
            versions += origin::row(name, version, suite);
        try {
            for (const auto& entry : std::filesystem::directory_iterator(assembly.parent_path())) {
                const std::filesystem::path file = entry.path().filename();
                if ((file.extension() == ".dll" || file == assembly.filename()) &&
                    !dependencies.their_files.contains(file.string()))
                    hashes += origin::row(file.string(), generations::hash_of(assembly.parent_path(), {file}),
                                          suite);
            }
        } catch (const std::filesystem::filesystem_error& error) {
            verbose("the assemblies beside {} are not hashed: {}", assembly.string(), error.what());
        }
    }
    return {{std::string(origin::assemblies), hashes}, {std::string(origin::packages), versions}};
}

}  // namespace testtape::dotnet
