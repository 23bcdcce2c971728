#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "analyzers/failure/text.hpp"
#include "engine/contracts/event.hpp"
#include "engine/store/namesakes.hpp"
#include "engine/store/text.hpp"

namespace testtape {

/// Listens to the events of a run, and shows each failure when it happens.
class FailureFeed {
public:
    struct Options {
        void (*write)(std::string_view) = nullptr;
        failure::Look look;
        bool may_repeat = false;  ///< A failure need not be its test's verdict.
    };

    explicit FailureFeed(const Options& options) : options_(options) {}

    void take(const Event& event);

private:
    struct Suite {
        std::string path;
        std::string variant;
        std::string rerun;
    };

    struct Declaration {
        Text file;
        std::uint32_t line = 0;
    };

    void take(const Place& place, const TestFinished& finished);

    Options options_;
    failure::Checkout checkout_ = failure::Checkout::here();
    std::optional<Instant> began_;
    std::map<RunId, Suite> suites_;
    TextPool files_;
    std::unordered_map<NameKey, Declaration> declarations_;  ///< By the id of a test.
    std::unordered_map<NameKey, NameKey> failing_;           ///< The message of each row that failed last.
    std::size_t shown_ = 0;
};

}  // namespace testtape
