#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "analyzers/export/writers.hpp"
#include "analyzers/reports/json_values.hpp"

namespace testtape::exports {

/// Packs spans into ExportTraceServiceRequests, one on each line. No line reaches 1 MiB, at which the
/// collector's reader of files cuts it.
class OtlpRequests {
public:
    explicit OtlpRequests(const Write& write) : write_(&write) {}

    /// For the spans that follow.
    void begin_service(std::string_view name);

    /// The texts of a span that is too large for a line are cut short.
    void add(const Json& span);
    void end();

private:
    void close_resource();

    const Write* write_;
    std::string opening_;    ///< Of the service's resource.
    std::string resources_;  ///< Of the request at hand.
    bool in_resource_ = false;
};

}  // namespace testtape::exports
