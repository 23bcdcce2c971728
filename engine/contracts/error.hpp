#pragma once

#include <stdexcept>

namespace testtape {

/// A request that cannot be met. The message is for the user: it names the file and the place, and says what
/// to do. Damage that a reader can get past is a Diagnostic event instead.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace testtape
