#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "analyzers/diagnosis.hpp"
#include "engine/contracts/catalog.hpp"

namespace testtape {

/// Where a test that is written as steps came to a stop.
struct FailedStep {
    std::string file;
    std::uint32_t line = 0;
    std::string text;
    std::string status;  ///< The provider's word.
    std::string message;
};

struct Report {
    std::vector<Diagnosis> runs;
    std::vector<std::string> notices;  ///< About the inputs, and not about any run.
    /// By the index of a run, and of a test in it. One analyzer may know them for another's runs.
    std::map<std::pair<std::size_t, std::size_t>, FailedStep> failed_steps;
};

/// A provider's fold from events to diagnoses. It is shown every event, and picks its own.
class Analyzer {
public:
    Analyzer() = default;
    Analyzer(const Analyzer&) = delete;
    Analyzer& operator=(const Analyzer&) = delete;
    Analyzer(Analyzer&&) = delete;
    Analyzer& operator=(Analyzer&&) = delete;
    virtual ~Analyzer() = default;

    virtual void take(const Event& event, const Catalog& catalog) = 0;
    virtual void add_to(Report& report) const = 0;
};

/// Takes a recording, from files or from a tape alike, and reports on it.
class Analysis : public Catalog {
public:
    explicit Analysis(std::vector<std::unique_ptr<Analyzer>> analyzers) : analyzers_(std::move(analyzers)) {}

    void append(const Event& event) override {
        for (const auto& analyzer : analyzers_) analyzer->take(event, *this);
    }

    [[nodiscard]] Report report() const {
        Report report;
        for (const auto& analyzer : analyzers_) analyzer->add_to(report);
        return report;
    }

private:
    std::vector<std::unique_ptr<Analyzer>> analyzers_;
};

}  // namespace testtape
