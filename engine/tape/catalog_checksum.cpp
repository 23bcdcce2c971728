#include "engine/tape/catalog_checksum.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <iterator>
#include <string>

namespace testtape::tape {

std::int64_t catalog_checksum(Database& tape) {
    std::string text;
    for (const char* query : {"SELECT id, name, kind, found_in, batch FROM sources ORDER BY id",
                              "SELECT id, source, provider FROM sessions ORDER BY id",
                              "SELECT id, session FROM runs ORDER BY id"}) {
        for (auto row = tape.prepare(query); row.next();) {
            for (int column = 0; column < row.columns(); ++column) {
                const std::string_view value = row.bytes(column);
                fmt::format_to(std::back_inserter(text), "{}:{}", value.size(), value);
            }
        }
        text += '\n';
    }
    return static_cast<std::int64_t>(XXH3_64bits(text.data(), text.size()));
}

}  // namespace testtape::tape
