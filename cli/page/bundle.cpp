#include "cli/page/bundle.hpp"

#include <cli/report.css.h>
#include <cli/report.ts.h>

namespace testtape::cli {

page::Bundle page_bundle() { return {embedded::report_css, embedded::report_ts}; }

}  // namespace testtape::cli
