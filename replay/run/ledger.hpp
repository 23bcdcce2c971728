#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/contracts/catalog.hpp"
#include "engine/support/text.hpp"
#include "replay/statements.hpp"

// The events of schemas/run.hpp, sorted by suite and by test.

namespace testtape::run {

/// A test, or one row of its data.
struct Row {
    std::string name;
    Result result;  ///< Of its last attempt.
    std::size_t attempts = 1;
    std::optional<Result> earlier_failure;
    std::string attempt;  ///< The last,
    std::string worker;   ///< and the host that made it.
    bool spread = false;  ///< Its earlier failure came from spreading the suite over hosts.

    [[nodiscard]] bool is_flaky() const {
        return earlier_failure && result.outcome == Outcome::passed && !spread;
    }
};

struct Entry {
    Test test;
    std::string left_out;
    std::size_t shard = 0;
    bool started = false;
    bool spread = false;  ///< As for its rows.
    std::vector<Row> rows;

    [[nodiscard]] bool is_asked() const { return left_out.empty(); }
};

/// What a session and a suite in it can both have.
struct Records {
    Statements facts;
    std::optional<std::string> filter;
    std::vector<Log> logs;  ///< All but those of information.
};

struct SessionLedger : Records {
    Source source;
    std::optional<Instant> begin;
    std::optional<Instant> end;
    std::optional<Cancellation> cancellation;
    std::vector<Field> tasks;  ///< The name of each, and its verdict.
};

struct SuiteLedger : Records {
    const SessionLedger* session = nullptr;
    RunId id = 0;
    std::string path;
    std::vector<Entry> entries;
    std::vector<Row> strangers;  ///< The results of tests that no host was given.
    std::size_t hosts = 0;
    std::optional<Instant> begin;
    std::optional<Instant> last;

    /// Its own, or else its session's; empty if neither has it.
    [[nodiscard]] std::string fact(std::string_view name) const;
};

class LedgerFold {
public:
    /// It passes over the events of other providers.
    void take(const Event& event, const Catalog& catalog);

    [[nodiscard]] const std::deque<SuiteLedger>& suites() const { return suites_; }
    [[nodiscard]] const std::map<SessionId, SessionLedger>& sessions() const { return sessions_; }

private:
    /// Rows of one name are told apart by their order within an attempt.
    struct Namesakes {
        std::vector<std::size_t> rows;
        std::string attempt;
        std::size_t next = 0;
    };
    struct Index {
        SuiteLedger* suite = nullptr;
        TextMap<std::size_t> entries;
        std::multimap<std::string, std::size_t> by_name;  ///< Of entries and rows. It is filled on demand.
        std::map<std::pair<std::size_t, std::string>, Namesakes> rows;
        TextMap<std::map<std::size_t, std::string>>
            repeated;  ///< By worker: the entries that it runs again, and in which attempt.
    };

    static void take_of_suite(const Event& event, Index& index);
    static void drop_outdated_rows(std::size_t entry, const std::string& attempt, Index& index);
    static void mark_spread(const std::string& name, Index& index);
    static void take_result(const TestFinished& finished, Index& index);

    std::map<SessionId, SessionLedger> sessions_;
    std::deque<SuiteLedger> suites_;
    std::map<RunId, Index> indexes_;
};

}  // namespace testtape::run
