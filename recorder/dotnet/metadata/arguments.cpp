#include "recorder/dotnet/metadata/arguments.hpp"

#include <algorithm>
#include <array>

#include "engine/support/text.hpp"

namespace testtape::dotnet::metadata {
namespace {

struct ValueType {
    std::uint32_t code = 0;
    bool is_array = false;
};

std::string_view packed_text(Bytes& blob) {
    if (blob.peek() != 0xFF) return blob.take(blob.compressed());
    blob.take(1);
    return {};
}

/// `Ns.Generic`1[[System.Int32, System.Runtime]], Library, Version=1.0.0.0`
TypeName type_named(std::string_view text) {
    const std::size_t bracket = text.rfind(']');
    const std::size_t comma = text.find(',', bracket == npos ? 0 : bracket);
    const std::string_view assembly = comma == npos ? "" : text.substr(comma + 1);
    return {std::string(text.substr(0, text.find_first_of(",["))),
            std::string(trim(assembly.substr(0, assembly.find(','))))};
}

ValueType code_of_type(Bytes& bytes) {
    const std::uint32_t code = bytes.number(1);
    return code == element::array ? ValueType{bytes.number(1), true} : ValueType{code, false};
}

/// The only class that an attribute can be given is System.Type, and the only value types are enums.
ValueType type_in_signature(Bytes& signature) {
    ValueType type = code_of_type(signature);
    if (type.code == element::class_type || type.code == element::value_type) {
        signature.compressed();
        type.code = type.code == element::class_type ? element::system_type : element::int32;
    }
    return type;
}

ValueType type_in_blob(Bytes& blob) {
    ValueType type = code_of_type(blob);
    if (type.code == element::enumeration) {
        packed_text(blob);
        type.code = element::int32;
    }
    return type;
}

Value value_in(Bytes& blob, ValueType type, int depth = 0) {
    constexpr std::array<std::size_t, element::string - element::boolean> sizes = {1, 2, 1, 1, 2, 2,
                                                                                   4, 4, 8, 8, 4, 8};
    if (depth > 16) throw Error("an argument is nested too deeply");
    if (type.is_array) {
        const std::uint32_t count = blob.number(4);
        for (std::uint32_t i = 0; count != 0xFFFFFFFF && i < count; ++i)
            value_in(blob, {type.code}, depth + 1);
        return {};
    }
    if (type.code == element::object || type.code == element::boxed) {
        return value_in(blob, type_in_blob(blob), depth + 1);
    }
    if (type.code == element::string) return {.text = std::string(packed_text(blob))};
    if (type.code == element::system_type) return {.type = type_named(packed_text(blob))};
    if (type.code < element::boolean || type.code > element::string)
        throw Error("an argument has no known type");
    const std::size_t size = sizes[type.code - element::boolean];
    if (type.code <= element::int32 + 1) return {.number = blob.number(size)};
    blob.take(size);
    return {};
}

const Value& no_value() {
    static const Value none;
    return none;
}

}  // namespace

const Value& Attribute::first() const { return arguments.empty() ? no_value() : arguments.front(); }

const Value& Attribute::property(std::string_view name) const {
    const auto found = std::ranges::find(properties, name, &std::pair<std::string, Value>::first);
    return found == properties.end() ? no_value() : found->second;
}

void read_arguments(Bytes signature, Bytes blob, Attribute& attribute) {
    try {
        signature.take(1);
        std::uint32_t count = signature.compressed();
        signature.take(1);
        blob.take(2);
        for (; count > 0; --count)
            attribute.arguments.push_back(value_in(blob, type_in_signature(signature)));
        for (count = blob.number(2); count > 0; --count) {
            blob.take(1);
            const ValueType type = type_in_blob(blob);
            const std::string_view name = packed_text(blob);
            attribute.properties.emplace_back(name, value_in(blob, type));
        }
    } catch (const Error&) {
        // A sound blob leads here too, if an enum in it has another size than was assumed.
        return;
    }
}

}  // namespace testtape::dotnet::metadata
