#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "engine/support/text.hpp"

namespace testtape::page {

/// What the sources say of one test's execution that no diagnosis keeps.
struct Particulars {
    std::string stack_trace;
    std::string output;
    std::string worker;  ///< Empty unless the source names it.
    std::optional<Instant> start;
    std::optional<Instant> end;
    std::vector<std::string> attachments;  ///< Where they are.
};

/// Keeps the particulars of every result, whoever the provider is.
class Transcript final : public Analyzer {
public:
    void take(const Event& event, const Catalog& catalog) override;
    void add_to(Report& /*report*/) const override {}

    /// One for each of the run's tests, from the first of its sources that has each part.
    [[nodiscard]] std::vector<Particulars> of(const TestRun& run) const;

private:
    struct Record {
        std::string id;
        std::string full_name;
        std::string name;
        std::optional<Outcome> outcome;
        Particulars particulars;
        std::string streamed;  ///< Output that came apart from the result.
    };
    struct Records {
        std::vector<Record> all;
        TextMap<std::size_t> by_id;
    };

    static void add_source(const Records& records, const TestRun& run, std::vector<Particulars>& into);

    std::map<RunId, Records> runs_;
};

}  // namespace testtape::page
