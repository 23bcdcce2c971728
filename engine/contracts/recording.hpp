#pragma once

#include <cstdint>
#include <string>

// A recording has sources, a source has sessions, and a session has runs. Each holds one source's view;
// joining the views of several sources is analysis.

namespace testtape {

using SourceId = std::uint32_t;
using SessionId = std::uint32_t;
using RunId = std::uint32_t;

/// A file or a stream of evidence.
struct Source {
    std::string name;      ///< As the user would find it again.
    std::string kind;      ///< The format, in its reader's word.
    std::string found_in;  ///< The folder or archive that the user named; empty if they named the source.
    /// Sources that were given together share it. Those of a tape are apart from what is given beside the
    /// tape.
    std::uint32_t batch = 0;
    bool operator==(const Source&) const = default;
};

/// A runtime session: one call of a provider in one host.
struct Session {
    SourceId source = 0;
    std::string provider;  ///< An opaque id.
    bool operator==(const Session&) const = default;
};

/// The part of a session that concerns one subject, such as an assembly.
struct Run {
    SessionId session = 0;
    bool operator==(const Run&) const = default;
};

}  // namespace testtape
