#include "analyzers/page/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analyzers/page/parts.hpp"
#include "engine/contracts/error.hpp"
#include "engine/secrets/secrets.hpp"
#include "engine/support/text.hpp"

namespace testtape::page {
namespace {

struct Part {
    std::string_view name;
    Json (*make)(const Contents&, JsonWriter&);
};

constexpr auto parts = std::to_array<Part>({
    {"results", results_part},
    {"reasons", reasons_part},
    {"graphs", graphs_part},
    {"comparisons", comparisons_part},
});

/// The policy forbids every request, and every way to turn a string into markup.
constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline';
  script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>testtape report</title>
<style>{}</style>
</head>
<body>
<noscript>This report needs JavaScript. It makes no request.</noscript>
)";

}  // namespace

void write_part(std::string_view name, const Contents& contents, const Write& write) {
    const auto* const part = std::ranges::find(parts, name, &Part::name);
    if (part == parts.end()) throw Error(fmt::format("a page has no part named {}", name));
    JsonWriter writer(
        [&](std::string_view text) {
            write(secrets::known().masked(std::string(text), secrets::Text::name));
        },
        -1);
    writer.write(part->make(contents, writer));
}

void write_html(const Contents& contents, const Bundle& bundle, const Write& write) {
    write(fmt::format(head, bundle.style));
    for (const Part& part : parts) {
        write(fmt::format(R"(<script type="application/json" id="{}-data">)", part.name));
        // In JSON a `<` can only be inside a string. Without one, nothing can end the script or open a
        // comment.
        write_part(part.name, contents,
                   [&](std::string_view text) { write(replaced(text, "<", "\\u003c")); });
        write("</script>\n");
    }
    write(fmt::format("<script>{}</script>\n</body>\n</html>\n", bundle.script));
}

}  // namespace testtape::page
