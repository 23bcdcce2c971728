#include "replay/nunit/filters/clause_matcher.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

#include "engine/support/decimal.hpp"
#include "engine/support/escapes.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/filters/reading.hpp"

namespace testtape::nunit {
namespace {

using Match = ClauseMatcher::Match;

/// NUnit's own attributes give these a number, a flag or an enum.
constexpr auto typed_properties =
    std::to_array<std::string_view>({"ApartmentState", "LevelOfParallelism", "MaxTime", "Order",
                                     "ParallelScope", "Repeat", "RequiresThread", "Timeout", "_PID"});

constexpr std::size_t partition_buffer = 4096;

Match as_match(bool yes) { return yes ? Match::yes : Match::no; }

bool looks_like_number(std::string_view text) { return parse_decimal(std::string(text)).has_value(); }

/// A filtered Explore leaves out the class of a fixture. Its full name has it, unless the class is generic.
std::string_view class_of(const Node& node) {
    if (!node.class_name().empty() || node.type() != "TestFixture") return node.class_name();
    const std::string_view name = std::string_view(node.full_name()).substr(0, node.full_name().find('('));
    if (contains(name, "<"))
        throw Unpredictable(
            "the classes of the generic fixtures: add the D_*.dump file, or name the project");
    return name;
}

/// That of the fixture's class, for an inherited test too. Suites that stand for no class have none.
std::optional<std::string_view> namespace_of(const Tree& tree, const Node& node) {
    const Node* owner = &node;
    while (owner != nullptr && (!owner->suite || owner->is_method_suite())) owner = tree.parent_of(*owner);
    if (owner == nullptr) return std::nullopt;
    const std::string_view type = class_of(*owner);
    const auto dot = type.rfind('.');
    return dot != std::string_view::npos ? std::optional(type.substr(0, dot)) : std::nullopt;
}

}  // namespace

std::string real_name(std::string_view dumped) {
    std::string name;
    for (std::size_t at = 0; at < dumped.size(); ++at) {
        const std::string_view code = dumped.substr(at);
        const auto value = hex_escape_at(code, "\\u00", 2);
        if (value && *value < 0x20 && *value != '\t' && *value != '\n' && *value != '\r') {
            name += static_cast<char>(*value);
            at += 5;
        } else if (code.starts_with("\\\\")) {
            name += dumped.substr(at++, 2);
        } else {
            name += dumped[at];
        }
    }
    return name;
}

ClauseMatcher::ClauseMatcher(std::span<const Expression> clauses, const Framework& framework, Numbers numbers)
    : clause_(&clauses.front()), framework_(framework), numbers_(numbers) {
    if (clause_->regex) pattern_ = std::make_unique<Pattern>(clause_->value);
    if (clauses.size() == 1) return;
    for (const Expression& clause : clauses) values_.insert(clause.value);
}

Match ClauseMatcher::test(const Tree& tree, const Node& node) const {
    const std::string_view element = clause_->element;
    if (element == "test") return as_match(equals_name(node.full_name()));
    if (element == "cat") return test_property(node, "Category");
    if (element == "name") return as_match(equals_name(node.name()));
    if (element == "prop") return test_property(node, clause_->property);
    if (element == "id") return as_match(equals(node.id()));
    if (element == "method") return as_match(!node.suite && equals(node.method_name()));
    if (element == "partition") return test_partition(node);
    if (element == "namespace") {
        const auto name = namespace_of(tree, node);
        return as_match(name && equals(*name));
    }
    // One class is held against fixtures alone. A set of classes is held against every node.
    if (values_.empty() && (!node.suite || node.is_method_suite())) return Match::no;
    return as_match(!class_of(node).empty() && equals(class_of(node)));
}

std::string ClauseMatcher::failure() const {
    if (clause_->element == "partition")
        return fmt::format("before 4.4, NUnit cannot hash a name of more than {} bytes", partition_buffer);
    return fmt::format("NUnit takes the property {} for a string, and it is not one", clause_->property);
}

bool ClauseMatcher::equals(std::string_view text) const {
    if (pattern_) return pattern_->found_in(text);
    return values_.empty() ? text == clause_->value : values_.contains(text);
}

bool ClauseMatcher::equals_name(std::string_view dumped) const {
    return contains(dumped, "\\u00") ? equals(real_name(dumped)) : equals(dumped);
}

Match ClauseMatcher::test_property(const Node& node, std::string_view name) const {
    for (const auto property : node.properties()) {
        if (property.name != name) continue;
        if (std::ranges::find(typed_properties, name) != typed_properties.end()) return Match::throws;
        if (name != "Category" && looks_like_number(property.value)) {
            met_number_ = true;
            if (numbers_ == Numbers::are_numbers) return Match::throws;
        }
        if (equals(property.value)) return Match::yes;
    }
    return Match::no;
}

Match ClauseMatcher::test_partition(const Node& node) const {
    if (node.suite) return Match::no;
    std::string name = real_name(node.full_name());
    if (name.size() > partition_buffer && framework_.version >= Version{4}) {
        if (framework_.version < Version{4, 4}) return Match::throws;
        std::size_t size = partition_buffer;
        while (size > 0 && (static_cast<unsigned char>(name[size]) & 0xC0U) == 0x80U) --size;
        name.resize(size);
    }
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(name.data()), name.size(), digest.data());
    std::uint32_t hash = 0;
    for (unsigned byte = 0; byte < 4; ++byte) hash |= std::uint32_t{digest.at(byte)} << (8 * byte);
    const auto [number, count] = parse_partition(clause_->value).value();
    return as_match((hash % count) + 1 == number);
}

}  // namespace testtape::nunit
