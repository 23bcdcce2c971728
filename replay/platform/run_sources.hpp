#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "replay/platform/marks.hpp"

namespace testtape::platform {

/// A statement, and who makes it.
struct SourcedFact {
    const Record* by = nullptr;
    const Stated* what = nullptr;

    explicit operator bool() const { return what != nullptr; }
    [[nodiscard]] const std::string& text() const { return what->text; }
    [[nodiscard]] bool is(std::string_view word) const { return what != nullptr && what->text == word; }
    [[nodiscard]] Evidence evidence(std::string shows) const { return by->at(what->line, std::move(shows)); }
};

/// All that the platform's side shows of one run.
struct RunSources {
    std::vector<const Record*> records;  ///< The most trusted first.
    const Record* listing = nullptr;     ///< Of the same assembly, with no filter.
    const Record* command = nullptr;     ///< Of the recording that it is in.
    std::vector<Conflict> conflicts;
    const std::vector<const RunSources*>* invocation = nullptr;  ///< The runs of its command, with itself,
    const std::vector<const RunSources*>* namesakes =
        nullptr;  ///< and those whose assembly has its file name.
    /// Files do not show which command wrote them, and another that came with this run's has results.
    bool beside_results = false;

    /// Each gives the first statement, which is the most trusted.
    [[nodiscard]] SourcedFact fact(std::string_view name) const;
    [[nodiscard]] SourcedFact own_fact(std::string_view name) const;
    [[nodiscard]] SourcedFact version(std::string_view name) const;
    [[nodiscard]] SourcedFact filter() const;

    /// Only a filter that was not cut short.
    [[nodiscard]] SourcedFact whole_filter() const;

    /// The longest path, with its real letter case if any source has that. Empty if none names it.
    [[nodiscard]] std::string_view assembly() const;

    /// The source with the effective settings, or else one with any; null if there is none.
    [[nodiscard]] const Record* settings() const;

    /// The source with the results that reached the platform: a whole one, or else the fullest.
    [[nodiscard]] const Record* reporter() const;

    /// Whether the sources show the whole request, so that no filter in them means that there was none.
    [[nodiscard]] bool shows_request() const;

    [[nodiscard]] bool is_listing() const {
        return !records.empty() && platform::is_listing(*records.front());
    }
    [[nodiscard]] bool stands_apart() const {
        return !records.empty() && platform::stands_apart(*records.front());
    }

    /// Whether a source names or counts a result, in this run or one of its session.
    [[nodiscard]] bool has_results() const;
};

}  // namespace testtape::platform
