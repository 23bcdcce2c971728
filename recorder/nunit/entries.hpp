#pragma once

#include <cstdint>
#include <string_view>

#include "recorder/nunit/dump_events.hpp"

namespace testtape::nunit {

/// Whether the text starts with a start or end tag that the adapter itself writes.
bool is_envelope_tag(std::string_view text);

/// Turns the adapter's own entries into events. Most look like
///
///     <AboutToCallEngineRun>16:46:10.465 - Engine.Run() about to be called
///     </AboutToCallEngineRun>
class Entries {
public:
    explicit Entries(DumpEvents& out) : out_(&out) {}

    /// `content` is as it stands in the file. Returns false, and does nothing, for an entry that is not
    /// known.
    bool read(std::string_view name, std::string_view content, std::uint32_t line);

private:
    void read_filter(std::string_view content);
    void read_engine_log(std::string_view name, std::string_view text);
    void read_assembly(std::string_view name, std::string_view file);

    DumpEvents* out_;
    bool announced_ = false;  ///< ProcessingAssembly began a run, which AssemblyExecution names again.
};

}  // namespace testtape::nunit
