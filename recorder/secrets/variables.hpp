#pragma once

#include <string_view>

// Each function adds to secrets::known().

namespace testtape::secrets {

/// For what a value may hold whatever its name: the password of a URL or of a connection string, or a token
/// of a well-known form.
void note_inside(std::string_view value);

/// Its value is a secret if its name says so.
void note_variable(std::string_view name, std::string_view value);

/// Its value is a secret unless its name says that it chooses the build or the tests. Gives whether it is.
bool note_parameter(std::string_view name, std::string_view value);

}  // namespace testtape::secrets
