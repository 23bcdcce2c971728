#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text reaches generated C# in two forms alone: as a string literal, or as an identifier that was checked.

namespace testtape::csharp {

/// On one line, with an escape for whatever is not a visible character.
std::string literal(std::string_view text);

bool is_identifier(std::string_view text);

/// An identifier that is like the text, and equal to it if it is one.
std::string identifier_like(std::string_view text);

/// An identifier as it stands in code, where a keyword needs an `@`.
std::string spelt(std::string_view identifier);

/// Whether this is a C# `int`, as .NET prints it.
bool is_int(std::string_view text);

/// The literals from which NUnit makes this list, such as `(1,"a",True)`; nothing unless that is certain.
std::optional<std::vector<std::string>> arguments_behind(std::string_view list);

/// The same for `<Int32,String>`, which gives `typeof(int)` and `typeof(string)`.
std::optional<std::vector<std::string>> types_behind(std::string_view list);

std::vector<std::string_view> parts_of(std::string_view text, char separator);

}  // namespace testtape::csharp
