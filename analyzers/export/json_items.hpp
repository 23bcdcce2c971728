#pragma once

#include <utility>

#include "analyzers/export/writers.hpp"
#include "analyzers/reports/json_values.hpp"

namespace testtape::exports {

/// Writes the items of an array one at a time. The brackets are the caller's.
class JsonItems {
public:
    JsonItems(const Write& write, std::string_view separator) : write_(&write), separator_(separator) {}

    void add(const Json& item) {
        if (std::exchange(any_, true)) (*write_)(separator_);
        (*write_)(text_of(item));
    }

private:
    const Write* write_;
    std::string_view separator_;
    bool any_ = false;
};

/// What no format has a member for. That which the evidence does not say is left out.
inline Json marks_of(const Row& row) {
    Json marks = Json::object();
    if (row.executed) marks["executed"] = *row.executed;
    if (row.reported) marks["reported"] = *row.reported;
    if (row.unreported) marks["unreported"] = true;
    if (row.unasked) marks["unasked"] = true;
    return marks;
}

inline void put_text(Json& object, const char* key, std::string_view text) {
    if (!text.empty()) object[key] = text;
}

}  // namespace testtape::exports
