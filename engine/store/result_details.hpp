#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/store/matcher.hpp"
#include "engine/store/test_run.hpp"

namespace testtape {

/// What the sources say of one execution of a test, beyond its verdict. It is empty unless the store was
/// asked for details.
struct ResultDetails {
    Text stack_trace;
    std::string output;
    std::string_view worker;               ///< Empty unless the source names it.
    std::vector<std::string> attachments;  ///< Where they are.
    std::optional<Instant> start;
    std::optional<Instant> end;
};

/// Finds all the results of a run's tests, also in the sources that add nothing to their verdicts.
class RunResults {
public:
    /// It refers to `run`.
    explicit RunResults(const TestRun& run);

    /// Of the test's last attempt, the most trusted source first.
    [[nodiscard]] std::vector<ObservationRef> of(std::size_t test) const;

    /// Each part is from the first source that has it.
    [[nodiscard]] ResultDetails details_of(std::size_t test) const;

private:
    struct OfRecord {
        const Record* record = nullptr;
        Matcher::Matches rows;                                     ///< By test.
        std::unordered_map<std::string_view, std::string> output;  ///< That came apart from results, by id.
    };

    std::vector<OfRecord> records_;
};

}  // namespace testtape
