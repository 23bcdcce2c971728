#include "live/fleet/answer.hpp"

#include <charconv>

#include "engine/support/text.hpp"

namespace testtape::fleet {
namespace {

std::optional<std::string> unescaped(std::string_view field) {
    if (field == "\\N") return std::nullopt;
    constexpr std::string_view letters = "0bfnrt";
    constexpr std::string_view meanings("\0\b\f\n\r\t", letters.size());
    std::string text;
    for (std::size_t i = 0; i < field.size(); ++i) {
        const bool is_escape = field[i] == '\\' && i + 1 < field.size();
        const std::size_t letter = is_escape ? letters.find(field[++i]) : npos;
        text += letter == npos ? field[i] : meanings[letter];
    }
    return text;
}

template <class Number>
std::optional<Cell> number_in(std::string_view text) {
    Number value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace

std::optional<Answer> Answer::parse(std::string text) {
    if (!text.ends_with('\n')) return std::nullopt;
    Answer answer(std::move(text));
    answer.next();
    for (const auto& name : answer.fields_) answer.names_.push_back(name.value_or(""));
    if (!answer.next() || answer.fields_.size() != answer.names_.size()) return std::nullopt;
    for (const auto& field : answer.fields_) {
        const std::string type = field.value_or("");
        if (contains(type, "Int")) {
            answer.types_.push_back(Type::integer);
        } else if (contains(type, "Float")) {
            answer.types_.push_back(Type::real);
        } else if (contains(type, "String")) {
            answer.types_.push_back(Type::text);
        } else {
            return std::nullopt;
        }
    }
    const std::size_t first_row = answer.position_;
    while (answer.next()) {
        if (answer.fields_.size() != answer.names_.size()) return std::nullopt;
        for (std::size_t column = 0; column < answer.fields_.size(); ++column) {
            if (!answer.typed(column)) return std::nullopt;
        }
    }
    answer.position_ = first_row;
    return answer;
}

bool Answer::next() {
    fields_.clear();
    if (position_ == text_.size()) return false;
    do {
        const std::size_t end = text_.find_first_of("\t\n", position_);
        fields_.push_back(unescaped(std::string_view(text_).substr(position_, end - position_)));
        position_ = end + 1;
    } while (text_[position_ - 1] == '\t');
    return true;
}

std::string_view Answer::name(int column) const { return names_.at(static_cast<std::size_t>(column)); }

Cell Answer::cell(int column) const { return typed(static_cast<std::size_t>(column)).value(); }

std::int64_t Answer::integer(int column) const {
    const Cell value = cell(column);
    return std::holds_alternative<std::int64_t>(value) ? std::get<std::int64_t>(value) : 0;
}

std::optional<Cell> Answer::typed(std::size_t column) const {
    const std::optional<std::string>& field = fields_.at(column);
    if (!field) return Cell();
    switch (types_[column]) {
        case Type::integer: return number_in<std::int64_t>(*field);
        case Type::real: return number_in<double>(*field);
        case Type::text: break;
    }
    return std::string_view(*field);
}

}  // namespace testtape::fleet
