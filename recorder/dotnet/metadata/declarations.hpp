#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What an assembly declares, read without running any of it. Start here.

namespace testtape::dotnet::metadata {

struct TypeName {
    std::string name;      ///< The runtime's, without type arguments: Ns.Outer+Inner, Ns.Generic`1.
    std::string assembly;  ///< Its simple name; empty for the assembly that mentions the type.
};

/// An argument of an attribute. Arrays, floating-point and 64-bit numbers are left empty.
struct Value {
    std::optional<std::uint32_t> number;  ///< Also a bool or an enum.
    std::string text;
    TypeName type;
};

struct Attribute {
    TypeName type;
    /// That of a generic attribute is its first type argument. The arguments may end early after an enum that
    /// is not 32 bits wide, since only the assembly of the enum states its size.
    std::vector<Value> arguments;
    std::vector<std::pair<std::string, Value>> properties;

    /// An empty value if there is none.
    [[nodiscard]] const Value& first() const;
    [[nodiscard]] const Value& property(std::string_view name) const;
};

using Attributes = std::vector<Attribute>;

struct Class {
    std::string name;
    std::string name_space;  ///< Of a nested class, that of the outermost.
    std::string outer;
    TypeName base;
    std::vector<TypeName> interfaces;
    Attributes attributes;
    std::map<std::string, Attributes, std::less<>> methods;  ///< Those with attributes. Overloads are one.
    bool has_static_state =
        false;  ///< A static field that can be assigned, or holds an object but no string.
};

struct Declarations {
    Attributes attributes;
    std::map<std::string, Class, std::less<>> classes;
};

/// Throws Error, which starts with `file_name`, if the bytes are no sound assembly.
Declarations declarations_in(std::string_view bytes, std::string_view file_name);

}  // namespace testtape::dotnet::metadata
