#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/contracts/catalog.hpp"
#include "replay/reqnroll/names.hpp"

namespace testtape::reqnroll {

/// The result of a test that may be a scenario, from a source of any kind.
struct SeenResult {
    Place place;
    std::string source;
    std::uint32_t batch = 0;
    std::string id;
    std::string full_name;
    TestName name;
    Result result;
};

/// A feature or its generated code, as a recording has it.
struct KeptFile {
    std::string path;
    std::string text;
    std::uint32_t batch = 0;
    bool in_messages = false;
};

/// One execution, as Cucumber Messages tell it.
struct SeenAttempt {
    Place place;
    std::string source;
    std::size_t feature = 0;  ///< In ScenarioFold::features.
    std::uint32_t line = 0;
    std::uint32_t step_line = 0;
    Result result;  ///< Its status is Cucumber's word.
};

/// Picks what concerns scenarios from a recording.
struct ScenarioFold {
    std::function<void(SeenResult)> on_result;
    std::deque<KeptFile> features;
    std::vector<KeptFile> generated;
    std::vector<SeenAttempt> attempts;
    std::vector<std::string> damage;

    void take(const Event& event, const Catalog& catalog);

private:
    void take_result(const Place& place, const TestFinished& finished, const Source& source);
    void take_payload(const Place& place, const Payload& kept, const Source& source);

    std::map<std::pair<RunId, std::string>, TestName> found_;
    std::map<std::pair<SessionId, std::string>, std::size_t> by_uri_;
};

}  // namespace testtape::reqnroll
