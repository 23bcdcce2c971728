#include "analyzers/export/writers.hpp"
#include "analyzers/run/outputs.hpp"

namespace testtape::run {

std::string as_junit(const Summary& summary, const testtape::Report& report) {
    exports::Results results = exports::results_of(report);
    results.timing.duration = summary.duration;
    std::string text;
    exports::write_junit(results, [&](std::string_view piece) { text += piece; }, {.skipped_in_root = true});
    return text;
}

}  // namespace testtape::run
