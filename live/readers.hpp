#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzers/analysis.hpp"
#include "recorder/format.hpp"

namespace testtape {

/// How files become runs, for code that must not know the frameworks. cli/providers.cpp fills it in.
struct Readers {
    std::vector<Format> (*formats)();
    std::vector<Analyzer> (*analyzers)();

    /// Whether it is the kind of a file of results, such as TRX.
    bool (*is_result_file)(std::string_view kind);

    /// As `explain` reads its arguments. Throws Error.
    Report (*report_on)(std::vector<std::string> inputs);
};

}  // namespace testtape
