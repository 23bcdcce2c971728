#pragma once

#include <cstddef>
#include <string>

#include "analyzers/redaction/redaction.hpp"

namespace testtape::cli {

/// A tape that is safe to post.
struct RedactedTape {
    std::string bytes;
    std::string summary;  ///< What remains in it, and whether it still shows each finding.
    std::size_t events = 0;
    std::size_t sources = 0;
};

RedactedTape redacted(redaction::Original& original, bool keep_names);

}  // namespace testtape::cli
