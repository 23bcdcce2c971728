#pragma once

#include <string>
#include <string_view>

#include "engine/support/database.hpp"

namespace testtape {

/// The answer to a query, from any store. The members mean what those of Statement do.
class Rows {
public:
    virtual ~Rows() = default;

    virtual bool next() = 0;
    [[nodiscard]] virtual int columns() const = 0;
    [[nodiscard]] virtual std::string_view name(int column) const = 0;
    [[nodiscard]] virtual Cell cell(int column) const = 0;
};

/// Aligned columns under their names, for a terminal.
std::string rows_as_text(Statement& rows);
std::string rows_as_text(Rows& rows);

/// An array with an object for each row.
std::string rows_as_json(Statement& rows);
std::string rows_as_json(Rows& rows);

}  // namespace testtape
