#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "engine/contracts/catalog.hpp"
#include "engine/tape/spool.hpp"

namespace testtape::cli {

/// The test cases of a discovery, each with the properties and the state that its suites hand down.
class TestListing final : public Catalog {
public:
    /// Passes everything on to the tape, if there is one.
    explicit TestListing(EventSink* tape) : tape_(tape) {}

    SourceId add_source(const Source& source) override;
    SessionId add_session(const Session& session) override;
    RunId add_run(const Run& run) override;
    void append(const Event& event) override;

    struct Part {
        std::string assembly;
        std::string provider;
        std::string framework;
        std::vector<Test> tests;
    };
    /// From now on it has only the tests of each assembly that `choose` marks. Python's all stay.
    void keep(const std::function<std::vector<bool>(const Part&)>& choose);

    [[nodiscard]] std::size_t tests() const { return tests_; }
    [[nodiscard]] std::size_t assemblies() const;

    void print_json() const;

    /// A file gets each name exactly, so that it selects the test, unless the name would not stay on its
    /// line.
    void print_names() const;

private:
    void for_each(const std::function<void(RunId, const Test&)>& take) const;
    void take(const Place& place, Test test);
    [[nodiscard]] const std::string& provider(RunId run) const;

    EventSink* tape_;
    std::map<RunId, std::string> assemblies_;
    std::map<RunId, std::string> frameworks_;
    std::map<std::pair<RunId, std::string>, Test> suites_;
    tape::Spool cases_;
    std::map<RunId, std::vector<bool>> kept_;
    std::size_t tests_ = 0;
};

}  // namespace testtape::cli
