#include "recorder/console/reader.hpp"

#include <algorithm>
#include <utility>

#include "engine/contracts/error.hpp"
#include "recorder/console/build_errors.hpp"
#include "recorder/console/excerpt.hpp"
#include "recorder/console/invocation_events.hpp"
#include "recorder/console/scan.hpp"
#include "recorder/console/setup_signs.hpp"
#include "recorder/python/console/reader.hpp"
#include "schemas/platform.hpp"

namespace testtape::console {
namespace {

/// A file is searched in parts of this size, since a build can print any amount before its first test.
constexpr std::size_t most_searched = std::size_t{32} << 20U;

void state_failed_build(const BuildError& error, SourceId source, EventSink& sink) {
    const SessionId session = sink.add_session({source, std::string(platform::provider_id)});
    sink.append(
        {{.session = session, .line = error.line},
         Fact{std::string(platform::group::run), std::string(platform::fact::build_failed), error.text}});
}

void read(Cursor& text, SourceId source, EventSink& sink) {
    python::ConsoleReader of_python(source, sink);
    LineStream lines(text, [&](const Line& line) { of_python.take(line); });
    BuildErrors gathered;
    SetupSigns signs;
    std::vector<Entry> entries = entries_of(lines, [&](const Entry& entry) {
        gathered.take(entry);
        signs.take(entry);
    });
    const std::vector<BuildError> errors = std::move(gathered).unmended();
    if (of_python.finish() > 0 && errors.empty() && !signs.tell_alone() &&
        std::ranges::none_of(entries, &Entry::telling))
        return;
    const auto is_of_tests = [](const Entry& entry) {
        return entry.kind == Kind::last_words || entry.is_result() || may_warn_of_tests(entry.text);
    };
    const bool is_excerpt = errors.empty() && std::ranges::none_of(entries, &Entry::telling) &&
                            (!signs.tell_alone() || std::ranges::any_of(entries, is_of_tests)) &&
                            std::ranges::count(entries, Kind::settings, &Entry::kind) < std::ssize(entries);
    std::vector<Invocation> invocations;
    if (is_excerpt) {
        invocations.push_back({.entries = std::move(entries)});
    } else {
        invocations = invocations_in(std::move(entries));
    }
    const BuildError* failure = first_of_build(errors, invocations);
    if (failure != nullptr) state_failed_build(*failure, source, sink);
    const bool has_no_run = invocations.empty() && failure == nullptr;
    if (has_no_run && !signs.tell_alone())
        throw Error(
            "all that it says of a test run is a test's own output. Give the console text from its first "
            "line");
    for (Invocation& invocation : invocations) state_invocation(invocation, source, sink);
    signs.state(has_no_run, source, sink);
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

bool has_telling_line(std::string_view text, bool named) {
    // A manual shows samples between fences. A report of a bug does too, and is read when it is named.
    bool fenced = false;
    int headings = 0;
    // Python's manuals indent their samples, and its source has them in strings.
    const bool is_source = !named && (contains(text, "\nimport ") || contains(text, "\nfrom "));
    for (; !text.empty(); text = after(text, "\n")) {
        const std::string_view raw = before(text, "\n");
        if (trim(raw).starts_with("```")) fenced = !fenced;
        if (!fenced && starts_with_any(raw, {"# ", "## ", "### "})) ++headings;
        if (!named && headings > 0 && (fenced || starts_with_any(raw, {"    ", "|"}))) continue;
        const Line line = undecorated(raw);
        if (line.mark == Mark::debug || line.text.empty()) continue;
        if (shape_of(line.text).telling ||
            (!is_source && (named || line.indent == 0) && python::shape_of(line.text).telling))
            return true;
    }
    return false;
}

/// Whether it is the log of a build that failed, or has a run behind a prefix of unknown form.
bool shows_as_a_whole(std::string_view text, bool named) {
    // A manual is no log, though it may quote one.
    if (!named && (contains(text, "\n```") || text.starts_with("# "))) return false;
    MemoryStream stream(text);
    Cursor cursor(stream);
    LineStream lines(cursor);
    BuildErrors errors;
    SetupSigns signs;
    if (named || contains(text, ": error ")) {
        entries_of(lines, [&](const Entry& entry) {
            errors.take(entry);
            if (named) signs.take(entry);
        });
    }
    while (!lines.layout().has_prefix() && lines.more()) lines.take();
    return signs.tell_alone() || lines.layout().has_prefix() || !std::move(errors).unmended().empty();
}

/// A report of a bug may show the settings or the project first.
std::string_view past_settings(std::string_view text) {
    for (const std::string_view end : {"</RunSettings>", "</Project>"}) {
        if (trim(text).starts_with('<') && contains(text, end) && !trim(text).ends_with('>'))
            text = after(text, end);
    }
    return text;
}

bool recognises(std::string_view head) {
    head = past_settings(head);
    return !is_other_text(head) && has_telling_line(head, false);
}

bool finds(Cursor& text, bool named) {
    if (const std::string_view head = text.ahead(1024);
        is_other_text(head) && !contains(head, "<RunSettings") && !contains(head, "<Project"))
        return false;
    std::string_view part = text.ahead(most_searched).substr(0, most_searched);
    std::string_view searched = past_settings(part);
    if (is_other_text(searched)) return false;
    while (!has_telling_line(searched, named) && !shows_as_a_whole(searched, named)) {
        const std::size_t last_break = part.rfind('\n');
        if (part.size() < most_searched || last_break == npos) return false;
        text.take(last_break + 1);
        searched = part = text.ahead(most_searched).substr(0, most_searched);
    }
    return true;
}

bool finds_excerpt(Cursor& text, bool named) {
    constexpr std::size_t most_read = std::size_t{1} << 20U;
    const std::string_view head = text.ahead(most_read).substr(0, most_read);
    // A page with a title is a manual.
    return named && !is_other_text(head) && !head.starts_with("# ") && speaks_of_tests(head);
}

}  // namespace

Format excerpt_format() {
    return {.kind = platform::kind::console,
            .recognises = [](std::string_view) { return false; },
            .read = read,
            .finds = finds_excerpt};
}

Format text_format() {
    return {.kind = platform::kind::console, .recognises = recognises, .read = read, .finds = finds};
}

}  // namespace testtape::console
