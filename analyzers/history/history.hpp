#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "engine/run/suite.hpp"
#include "engine/support/database.hpp"

namespace testtape {

/// What earlier runs say of their tests. It is a snapshot in memory, and holds no file and no lock.
class History {
public:
    /// How many of a test's latest runs count for its average, as lately, and for being flaky.
    static constexpr std::size_t runs_averaged = 10;
    static constexpr std::size_t runs_lately = 3;
    static constexpr std::size_t runs_compared = 100;

    enum class Question : std::uint8_t { slowest, flaky, newly_failing, errors, results };

    /// The part of an index that is taken. The default is all that planning a run needs.
    struct Scope {
        std::size_t depth = runs_averaged;  ///< The latest runs of each test.
        std::string name_part;              ///< Only the tests that have it in their names.
    };

    /// A run, and a file that holds it.
    struct Holding {
        std::int64_t fingerprint = 0;
        std::string file;
    };

    /// `tables` has those that HistoryIndex::snapshot makes.
    explicit History(Database tables) : tables_(std::move(tables)) {}

    /// Fills Item::expected and Item::failed_lately. Rows that appear only at run time count for their item.
    void annotate(run::Suite& suite) const;

    /// For each item, whether its latest verdict is a failure. If none is, and yet the suite's last run
    /// failed, all count as failed.
    [[nodiscard]] std::vector<bool> failed_last(const run::Suite& suite) const;

    [[nodiscard]] std::size_t runs() const;

    /// One for each run, in the order in which they were read.
    [[nodiscard]] std::vector<Holding> holdings() const;

    /// The rows of the answer, which must not outlive this.
    [[nodiscard]] Statement ask(Question question, std::size_t limit) const;

private:
    mutable Database tables_;  ///< Questions add only scratch tables and indexes.
};

}  // namespace testtape
