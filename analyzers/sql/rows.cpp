#include "analyzers/sql/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "analyzers/reports/json_values.hpp"
#include "engine/support/overloaded.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

std::string aligned_table(auto& rows) {
    constexpr std::size_t widest_aligned = 80;  // One long cell does not push the others off the screen.
    const auto show = Overloaded{[](std::monostate) { return std::string("null"); },
                                 [](std::string_view text) { return printable(text); },
                                 [](auto number) { return fmt::to_string(number); }};
    const auto columns = static_cast<std::size_t>(rows.columns());
    std::vector<std::string> cells;
    cells.reserve(columns);
    for (int column = 0; column < rows.columns(); ++column) cells.push_back(printable(rows.name(column)));
    while (rows.next()) {
        for (int column = 0; column < rows.columns(); ++column)
            cells.push_back(std::visit(show, rows.cell(column)));
    }
    std::vector<std::size_t> widths(columns);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        widths[i % columns] =
            std::max(widths[i % columns], std::min(length_in_characters(cells[i]), widest_aligned));
    }
    std::string text;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::size_t width = widths[i % columns];
        text += cells[i];
        text += (i + 1) % columns == 0
                    ? "\n"
                    : std::string(width + 2 - std::min(width, length_in_characters(cells[i])), ' ');
    }
    return text;
}

std::string array_of_objects(auto& rows) {
    const auto convert =
        Overloaded{[](std::monostate) { return Json(); }, [](auto value) { return Json(value); }};
    std::string text = "[";
    while (rows.next()) {
        Json row = Json::object();
        for (int column = 0; column < rows.columns(); ++column) {
            std::string name(rows.name(column));
            if (row.contains(name)) name += fmt::format(":{}", column + 1);
            row[name] = std::visit(convert, rows.cell(column));
        }
        text += (text.size() > 1 ? ",\n " : "") + text_of(row);
    }
    return text + "]\n";
}

}  // namespace

std::string rows_as_text(Statement& rows) { return aligned_table(rows); }
std::string rows_as_text(Rows& rows) { return aligned_table(rows); }

std::string rows_as_json(Statement& rows) { return array_of_objects(rows); }
std::string rows_as_json(Rows& rows) { return array_of_objects(rows); }

}  // namespace testtape
