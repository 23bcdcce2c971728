#include "live/dotnet/run/test_names.hpp"

#include "engine/support/files.hpp"
#include "live/os/file_writing.hpp"
#include "recorder/input/json.hpp"

namespace testtape::dotnet {

TestNames::TestNames(std::span<const mtp::Node> listing) {
    for (const mtp::Node& node : listing) {
        const bool is_plain =
            node.display_name == node.method || node.display_name == node.type + "." + node.method;
        by_uid_[node.uid] = {.display_name = is_plain ? node.display_name : "",
                             .vstest_name = contains(node.vstest_name, "(") ? "" : node.vstest_name,
                             .type = node.type,
                             .method = node.method,
                             .traits = node.traits};
    }
}

std::optional<TestNames> TestNames::saved_in(const std::filesystem::path& file,
                                             const std::string& generation) try {
    const nlohmann::json saved = parse_json(contents_if_any(file));
    TestNames names;
    for (const nlohmann::json& test : saved.at(generation)) {
        mtp::Node& node = names.by_uid_[test.at(0)] = {
            .display_name = test.at(1), .vstest_name = test.at(2), .type = test.at(3), .method = test.at(4)};
        for (const nlohmann::json& trait : test.at(5)) node.traits.push_back({trait.at(0), trait.at(1)});
    }
    return names;
} catch (const std::exception&) {
    return std::nullopt;
}

void TestNames::save(const std::filesystem::path& file, const std::string& generation) const {
    using nlohmann::json;
    json tests = json::array();
    for (const auto& [uid, node] : by_uid_) {
        json traits = json::array();
        for (const auto& [name, value] : node.traits) traits.push_back(json::array({name, value}));
        tests.push_back(
            json::array({uid, node.display_name, node.vstest_name, node.type, node.method, traits}));
    }
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    write_privately(file, json{{generation, tests}}.dump(-1, ' ', false, json::error_handler_t::replace));
}

void TestNames::complete(mtp::Node& node) const {
    const auto known = by_uid_.find(node.uid);
    if (known == by_uid_.end()) return;
    node.vstest_name = known->second.vstest_name;
    node.type = known->second.type;
    node.method = known->second.method;
    node.traits = known->second.traits;
}

std::string TestNames::case_name_of(const mtp::Node& node) const {
    const auto known = by_uid_.find(node.uid);
    return known == by_uid_.end() || known->second.display_name.empty() ? node.display_name
                                                                        : known->second.display_name;
}

}  // namespace testtape::dotnet
