#include "analyzers/page/page.hpp"

#include <analyzers/page/app.js.h>
#include <analyzers/page/dom.js.h>
#include <analyzers/page/overview.js.h>
#include <analyzers/page/page.css.h>
#include <analyzers/page/tests.js.h>
#include <analyzers/page/timeline.js.h>
#include <analyzers/page/tree.js.h>
#include <fmt/format.h>

#include "analyzers/page/data.hpp"
#include "engine/support/text.hpp"

namespace testtape::page {
namespace {

/// The policy forbids every request, and every way to turn a string into markup.
constexpr std::string_view above_data = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>testtape report</title>
<style>
{}</style>
</head>
<body>
<noscript>This report needs JavaScript. It makes no request.</noscript>
<script type="application/json" id="data">)";

constexpr std::string_view below_data = R"(</script>
<script>
"use strict";
{}{}{}{}{}{}</script>
</body>
</html>
)";

}  // namespace

void write_html(const Report& report, const Write& write) {
    using namespace embedded;
    write(fmt::format(above_data, page_css));
    // In JSON a `<` can only be inside a string. Without one, nothing can end the script or open a comment.
    write_data(report, [&](std::string_view part) { write(replaced(part, "<", "\\u003c")); });
    write(fmt::format(below_data, dom_js, overview_js, tree_js, tests_js, timeline_js, app_js));
}

}  // namespace testtape::page
