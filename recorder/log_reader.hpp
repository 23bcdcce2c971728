#pragma once

#include <optional>
#include <string_view>

#include "engine/contracts/values.hpp"

namespace testtape {

/// Turns a log into events line by line, so that a saved log and one that still grows are read alike.
class LogReader {
public:
    LogReader() = default;
    LogReader(const LogReader&) = delete;
    LogReader& operator=(const LogReader&) = delete;
    LogReader(LogReader&&) = delete;
    LogReader& operator=(LogReader&&) = delete;
    virtual ~LogReader() = default;

    /// A whole line, without its end. `arrival` is when a live recording read it.
    virtual void take(std::string_view line, std::optional<Instant> arrival) = 0;

    /// The log has stood still for a moment, so the record in hand is whole: gives its events now. More lines
    /// may follow.
    virtual void settle() = 0;

    /// Lines were lost here, as when a log was rotated twice unseen.
    virtual void gap() = 0;

    /// No more lines follow.
    virtual void finish() = 0;
};

}  // namespace testtape
