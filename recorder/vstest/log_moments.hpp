#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "recorder/vstest/log_exchange.hpp"

namespace testtape::vstest {

/// The starts and ends of tests, which a host logs at once and by name alone. It sends their results later,
/// in batches.
class Moments {
public:
    /// Whether the record is of one. A start goes to the exchange.
    bool take(const Record& record, Exchange& exchange);

    void sent(std::string_view name);

    /// States a result with no outcome for each test that ended, and that no logged message has.
    void state_unsent(Exchange& exchange) const;

private:
    /// An adapter may report the end before the result or after it, and either of them alone.
    struct Tally {
        std::size_t ends = 0;
        std::size_t results = 0;
        std::size_t sent = 0;
        std::vector<Stamp> stamps;  ///< One for each test that finished.
    };

    void note(std::string_view name, const Stamp& stamp, std::size_t Tally::* count);

    TextMap<Tally> tallies_;
};

}  // namespace testtape::vstest
