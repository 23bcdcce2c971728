#pragma once

#include "analyzers/page/page.hpp"
#include "analyzers/reports/json_writer.hpp"

namespace testtape::page {

// Each refers to the contents until the writer has written it.
Json results_part(const Contents& contents, JsonWriter& writer);
Json reasons_part(const Contents& contents, JsonWriter& writer);
Json graphs_part(const Contents& contents, JsonWriter& writer);
Json comparisons_part(const Contents& contents, JsonWriter& writer);

}  // namespace testtape::page
