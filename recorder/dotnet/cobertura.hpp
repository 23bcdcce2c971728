#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace testtape::dotnet {

/// The lines that tests have run, over any number of reports in Cobertura's format.
class LineCoverage {
public:
    /// False, and nothing is added, if the text is no such report.
    bool add(std::string_view xml);
    /// A row for each assembly, and their total. Empty if no report was added.
    [[nodiscard]] std::string table() const;

private:
    /// Whether a line was run, by its assembly, its file and its number.
    std::map<std::string, std::map<std::string, std::map<std::uint32_t, bool>>> lines_;
    std::size_t reports_ = 0;
};

}  // namespace testtape::dotnet
