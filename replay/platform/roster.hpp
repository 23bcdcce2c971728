#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/platform/account.hpp"

namespace testtape::platform {

/// A mention of a test, and who makes it.
template <class Mention>
struct Seen {
    const Witness* by = nullptr;
    const Mention* what = nullptr;

    explicit operator bool() const { return what != nullptr; }
    const Mention* operator->() const { return what; }
    [[nodiscard]] Evidence evidence(std::string shows) const { return by->at(what->line, std::move(shows)); }
};

/// One test case, and its mentions.
struct Entry {
    TestCase test;
    Seen<Sighting> request;
    Seen<Sighting> listed;
    Seen<Sighting> start;
    Seen<Reported> result;   ///< That reached the platform.
    Seen<Reported> inner;    ///< As a host or an engine had it.
    bool given = false;      ///< It was known beforehand.
    bool passed_on = false;  ///< The adapter's own record has it that the adapter reported it.
    bool in_doubt = false;   ///< A mention that fits several tests may be of this one.

    [[nodiscard]] bool finished() const {
        return result || inner || (test.outcome && test.outcome != Outcome::not_run);
    }
};

/// The tests of a run, each once, from all its sources.
struct Roster {
    std::vector<Entry> entries;
    bool all_results = false;   ///< A source has every result that reached the platform.
    bool all_starts = false;    ///< A source notes each start as it happens.
    std::size_t strangers = 0;  ///< Results and starts that fit none of the given tests.
};

/// `given` is what the adapter's own record shows, or else the assembly's tree.
Roster call_roll(const Account& account, std::vector<TestCase> given);

/// `Shop.Cart.Add(1.5)` gives `Shop.Cart.Add`; a name with no arguments stays as it is.
std::string_view without_arguments(std::string_view name);

}  // namespace testtape::platform
