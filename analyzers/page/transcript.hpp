#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analyzers/analysis.hpp"
#include "engine/support/namesakes.hpp"

namespace testtape::page {

/// What the sources say of one test's execution that no diagnosis keeps.
struct Particulars {
    std::string stack_trace;
    std::string output;
    std::string worker;  ///< Empty unless the source names it.
    std::optional<Instant> start;
    std::optional<Instant> end;
    std::vector<std::string> attachments;  ///< Where they are.
    bool operator==(const Particulars&) const = default;
};

/// Keeps the particulars of every result, whoever the provider is.
class Transcript final : public Analyzer {
public:
    void take(const Event& event, const Catalog& catalog) override;
    void add_to(Report& /*report*/) const override {}

    /// One for each of the run's tests, from the first of its sources that has each part.
    [[nodiscard]] std::vector<Particulars> of(const TestRun& run) const;

private:
    /// What few results have.
    struct Texts {
        Particulars particulars;  ///< Without its times.
        std::string streamed;     ///< Output that came apart from the result.
    };
    struct Record {
        std::array<NameKey, 4> keys{};  ///< Its id, and its names from the fullest on.
        std::optional<Outcome> outcome;
        std::optional<Instant> start;
        std::optional<Instant> end;
        std::unique_ptr<Texts> texts;

        [[nodiscard]] Particulars particulars() const;
    };
    struct Records {
        std::deque<Record> all;
        std::unordered_map<NameKey, std::size_t> by_id;
    };

    static void add_source(const Records& records, const TestRun& run, std::vector<Particulars>& into);

    std::map<RunId, Records> runs_;
};

}  // namespace testtape::page
