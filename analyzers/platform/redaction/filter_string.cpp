#include "analyzers/platform/redaction/filter_string.hpp"

#include <algorithm>

#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/escapes.hpp"
#include "engine/support/text.hpp"

namespace testtape::platform {
namespace {

using redaction::is_listed;
using redaction::Masks;

/// The first of `marks` from `at` that no backslash protects, or else the end.
std::size_t next_mark(std::string_view text, std::string_view marks, std::size_t at = 0) {
    for (; at < text.size(); ++at) {
        if (text[at] == '\\') {
            ++at;
        } else if (marks.find(text[at]) != npos) {
            return at;
        }
    }
    return text.size();
}

/// The blanks and the closing brackets around a value are not part of it.
std::string masked_operand(std::string_view property, std::string_view text, Comparison comparison,
                           Masks& masks) {
    const std::size_t begin = std::min(text.find_first_not_of(blanks), text.size());
    std::size_t end = text.size();
    while (end > begin && contains(" \t\r\n)", text.substr(end - 1, 1)) &&
           !text.substr(0, end).ends_with("\\)"))
        --end;
    return std::string(text.substr(0, begin)) +
           masked_value(property, text.substr(begin, end - begin), comparison, masks) +
           std::string(text.substr(end));
}

/// `(TestCategory != Slow`, or a lone word.
std::string masked_condition(std::string_view text, Masks& masks) {
    const std::size_t start = std::min(text.find_first_not_of(" \t\r\n()!"), text.size());
    std::string result(text.substr(0, start));
    text.remove_prefix(start);
    const std::size_t mark = next_mark(text, "=!~");
    if (mark == text.size()) return result + masked_operand("", text, Comparison::substring, masks);
    const std::string_view property = trim(text.substr(0, mark));
    const std::size_t value = std::min(text.find_first_not_of("=!~", mark), text.size());
    const std::string_view between = text.substr(property.size(), value - property.size());
    masks.note_property(property);
    result += masked_property(property, masks);
    result += between;
    return result + masked_operand(property, text.substr(value),
                                   contains(between, "~") ? Comparison::substring : Comparison::whole, masks);
}

}  // namespace

bool is_standard_property(std::string_view name) {
    return is_listed(
        name,
        "FullyQualifiedName Name DisplayName ClassName Id TestCategory Category Priority Explicit "
        "partition Description Author TestOf Owner ApartmentState LevelOfParallelism MaxTime Order "
        "ParallelScope Repeat RequiresThread Timeout _PID");
}

std::string masked_property(std::string_view name, Masks& masks) {
    return is_standard_property(name) ? std::string(name) : masks.name(name);
}

std::string masked_value(std::string_view property, std::string_view value, Comparison comparison,
                         Masks& masks) {
    if (equal_ignoring_case(property, "partition") && value.find_first_not_of("0123456789/- ") == npos) {
        if (masks.replaces_all_names())
            masks.hazard("a partition hashes the names of tests, which are replaced");
        return std::string(value);
    }
    // To the platform, None can mean that a test lacks the property.
    const bool of_name =
        is_listed(property, "FullyQualifiedName Name DisplayName ClassName") || property.empty();
    if ((!of_name && equal_ignoring_case(value, "None")) ||
        (equal_ignoring_case(property, "Explicit") && redaction::is_boolean(value)))
        return std::string(value);
    if (comparison == Comparison::whole) return masks.name(value);
    return comparison == Comparison::substring ? masks.fragment(value) : masks.pattern(value);
}

std::string masked_filter_string(std::string_view filter, Masks& masks) {
    std::string result;
    while (!filter.empty()) {
        const std::size_t end = next_mark(filter, "&|");
        result += masked_condition(filter.substr(0, end), masks);
        filter.remove_prefix(end);
        const std::string_view joint =
            filter.substr(0, entity_at(filter).value_or(Reference{.size = 1}).size);
        result += joint;
        filter.remove_prefix(joint.size());
    }
    return result;
}

}  // namespace testtape::platform
