#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/reports/json_values.hpp"

namespace testtape {

/// Writes what text_of would, for a document whose long arrays are made an item at a time. As a tree, an
/// array of tests takes four times the memory of its text.
class JsonWriter {
public:
    using Take = std::function<void(const Json&)>;

    JsonWriter(std::function<void(std::string_view)> out, int indent)
        : out_(std::move(out)), indent_(indent) {}

    /// A value that stands for an array. `items` is called when the writer comes to it, and gives each to its
    /// argument. An item holds no such value itself.
    Json later(std::function<void(const Take&)> items);

    /// For `items` that are still there when the document is written.
    template <class Items, class Convert>
    Json later(const Items& items, Convert convert) {
        return later([&items, convert](const Take& take) {
            for (const auto& item : items) take(convert(item));
        });
    }

    void write(const Json& document);

private:
    void put(const Json& value, int depth);
    void put_later(std::size_t number, int depth);
    void begin_item(bool& first, int depth);
    [[nodiscard]] std::string line_at(int depth) const;

    std::function<void(std::string_view)> out_;
    int indent_;
    std::vector<std::function<void(const Take&)>> arrays_;
    std::string text_;
};

}  // namespace testtape
