#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "engine/contracts/values.hpp"
#include "replay/syntax.hpp"

namespace testtape {

/// How a filter is read.
struct FilterReport {
    struct Remark {
        Severity severity = Severity::note;
        TextRange where;
        std::string text;
    };

    /// A clause, or the word that joins the deeper rows below it.
    struct Row {
        std::size_t depth = 0;
        std::string text;
        std::vector<std::optional<std::size_t>> matches;  ///< One for each column; none without a tree.
    };

    std::string text;
    std::vector<Remark> remarks;
    std::string reader;      ///< Whose parse this is.
    std::vector<Row> parse;  ///< Empty if there is none.
    std::vector<std::string> columns;
    std::string translator;
    std::optional<std::string> translation;

    /// Takes in the report on the same filter for another assembly.
    void add(const FilterReport& other);
};

}  // namespace testtape
