#include "analyzers/reports/json_writer.hpp"

#include <utility>

#include "engine/support/text.hpp"

namespace testtape {

Json JsonWriter::later(std::function<void(const Take&)> items) {
    arrays_.push_back(std::move(items));
    return Json::binary({}, arrays_.size() - 1);  // JSON text has no such type, so it is free for this.
}

void JsonWriter::write(const Json& document) {
    put(document, 0);
    out_(std::exchange(text_, {}));
}

void JsonWriter::put(const Json& value, int depth) {
    if (value.is_binary()) return put_later(value.get_binary().subtype(), depth);
    if (value.is_primitive() || value.empty()) {
        text_ += text_of(value);
        return;
    }
    text_ += value.is_object() ? '{' : '[';
    bool first = true;
    for (auto item = value.begin(); item != value.end(); ++item) {
        begin_item(first, depth);
        if (value.is_object()) text_ += text_of(item.key()) + (indent_ < 0 ? ":" : ": ");
        put(*item, depth + 1);
    }
    text_ += line_at(depth) + (value.is_object() ? '}' : ']');
}

void JsonWriter::put_later(std::size_t number, int depth) {
    constexpr std::size_t chunk = std::size_t{64} << 10U;
    const std::string line = line_at(depth + 1);
    text_ += '[';
    bool first = true;
    arrays_.at(number)([&](const Json& item) {
        begin_item(first, depth);
        text_ += replaced(text_of(item, indent_), "\n", line);
        if (text_.size() < chunk) return;
        out_(text_);
        text_.clear();
    });
    text_ += (first ? "" : line_at(depth)) + ']';
}

void JsonWriter::begin_item(bool& first, int depth) {
    if (!std::exchange(first, false)) text_ += ',';
    text_ += line_at(depth + 1);
}

std::string JsonWriter::line_at(int depth) const {
    if (indent_ < 0) return {};
    return '\n' + std::string(static_cast<std::size_t>(indent_) * static_cast<std::size_t>(depth), ' ');
}

}  // namespace testtape
