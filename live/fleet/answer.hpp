#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/sql/rows.hpp"

namespace testtape::fleet {

/// The rows of a SELECT, from ClickHouse's format TabSeparatedWithNamesAndTypes:
///
///     runs    seconds             test
///     UInt64  Nullable(Float64)   String
///     3       \N                  Tax.Rounds(\'a\tb\')
class Answer final : public Rows {
public:
    /// Nothing unless all of the text is in that format.
    static std::optional<Answer> parse(std::string text);

    bool next() override;
    [[nodiscard]] int columns() const override { return static_cast<int>(names_.size()); }
    [[nodiscard]] std::string_view name(int column) const override;
    [[nodiscard]] Cell cell(int column) const override;

    /// 0 for a cell that is no integer.
    [[nodiscard]] std::int64_t integer(int column) const;

private:
    enum class Type : std::uint8_t { integer, real, text };

    explicit Answer(std::string text) : text_(std::move(text)) {}

    [[nodiscard]] std::optional<Cell> typed(std::size_t column) const;

    std::string text_;
    std::size_t position_ = 0;
    std::vector<std::string> names_;
    std::vector<Type> types_;
    std::vector<std::optional<std::string>> fields_;  ///< Of the current line.
};

}  // namespace testtape::fleet
