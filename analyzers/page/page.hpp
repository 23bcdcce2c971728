#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "analyzers/analysis.hpp"
#include "analyzers/failure/checkout.hpp"
#include "analyzers/run/origin.hpp"
#include "engine/support/files.hpp"

// The data for web/interface, and the page around it. web/interface/data.ts describes the JSON, which is no
// contract: the script travels with it.

namespace testtape::page {

struct Contents {
    const Report* report = nullptr;
    const Report* earlier = nullptr;  ///< To hold the report against; may be null.
    failure::Checkout checkout;
    run::CommitChanges between_commits;                       ///< May be empty.
    std::function<std::string(const std::string& dot)> draw;  ///< As SVG. Throws Error.
};

/// `results`, `reasons`, `graphs` or `comparisons`. The first is all that a first look needs.
void write_part(std::string_view name, const Contents& contents, const Write& write);

/// What esbuild makes of web/interface.
struct Bundle {
    std::string_view style;
    std::string_view script;
};

/// One page that needs no other file. All that a source says is in it as JSON, and is shown only as text.
void write_html(const Contents& contents, const Bundle& bundle, const Write& write);

}  // namespace testtape::page
