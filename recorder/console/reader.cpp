#include "recorder/console/reader.hpp"

#include <algorithm>
#include <utility>

#include "engine/contracts/error.hpp"
#include "recorder/console/invocation_events.hpp"
#include "recorder/console/scan.hpp"
#include "schemas/platform.hpp"

namespace testtape::console {
namespace {

/// A build can print this much before its first test.
constexpr std::size_t most_searched = std::size_t{32} << 20U;

void read(Cursor& text, SourceId source, EventSink& sink) {
    std::vector<Line> lines;
    for (bool after_blank = false; !text.at_end(); text.skip("\n")) {
        const std::uint32_t number = text.line();
        Line line = undecorated(text.take(text.find("\n")));
        line.number = number;
        line.after_blank = std::exchange(after_blank, line.text.empty());
        if (!line.text.empty() && !line.text.starts_with("```")) lines.push_back(std::move(line));
    }
    auto invocations = invocations_in(entries_of(lines));
    if (invocations.empty())
        throw Error(
            "all that it says of a test run is a test's own output. Give the console text from its first "
            "line");
    for (Invocation& invocation : invocations) state_invocation(invocation, source, sink);
}

/// Source code, data and markup can quote a console, and are none.
bool is_other_text(std::string_view text) {
    text = trim(text);
    if (starts_with_any(text, {"<details", "<pre"})) return false;
    constexpr std::ptrdiff_t stray_zeros = 2;
    return std::ranges::count(text.substr(0, 1024), '\0') > stray_zeros ||
           starts_with_any(text, {"<", "{", "[{", "[\n", "#!", "#include", "#pragma", "//", "/*", R"(""")",
                                  "import ", "using ", "namespace ", "diff --git"});
}

bool holds_console(std::string_view text, bool named) {
    constexpr std::string_view settings_end = "</RunSettings>";
    if (trim(text).starts_with('<') && contains(text, settings_end) && !trim(text).ends_with('>'))
        text = after(text, settings_end);
    if (is_other_text(text)) return false;
    // A manual shows samples between fences. A report of a bug does too, and is read when it is named.
    bool fenced = false;
    int headings = 0;
    for (; !text.empty(); text = after(text, "\n")) {
        const std::string_view raw = before(text, "\n");
        if (trim(raw).starts_with("```")) fenced = !fenced;
        if (!fenced && starts_with_any(raw, {"# ", "## ", "### "})) ++headings;
        if (!named && headings > 0 && (fenced || starts_with_any(raw, {"    ", "|"}))) continue;
        const Line line = undecorated(raw);
        if (line.mark != Mark::debug && !line.text.empty() && shape_of(line.text).telling) return true;
    }
    return false;
}

bool recognises(std::string_view head) { return holds_console(head, false); }

bool finds(Cursor& text, bool named) {
    const std::string_view head = text.ahead(1024);
    if (is_other_text(head) && !contains(head, "<RunSettings")) return false;
    return holds_console(text.ahead(most_searched).substr(0, most_searched), named);
}

}  // namespace

Format text_format() {
    return {.kind = platform::kind::console, .recognises = recognises, .read = read, .finds = finds};
}

}  // namespace testtape::console
