#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "recorder/python/messages.hpp"

namespace testtape::python {

/// The lines that any host has run. Several threads may use it.
class Coverage {
public:
    void add(FileCoverage more);
    void add(const CoverageReport& report);

    /// One for each file, in the words of schemas/python.hpp.
    [[nodiscard]] std::vector<Payload> payloads() const;

    /// The projects' own reports, and then a line for each file and the totals. Empty if nothing was
    /// measured.
    [[nodiscard]] std::string table() const;

private:
    mutable std::mutex mutex_;
    std::map<std::string, FileCoverage> files_;
    std::string reports_;
};

}  // namespace testtape::python
