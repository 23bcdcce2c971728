#pragma once

#include "analyzers/page/page.hpp"

namespace testtape::cli {

/// web/interface, as the build bundled it.
page::Bundle page_bundle();

}  // namespace testtape::cli
