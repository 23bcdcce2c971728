#include "recorder/python/reader.hpp"

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/python/transcript.hpp"
#include "schemas/python.hpp"

namespace testtape::python {
namespace {

bool holds_messages(std::string_view head) {
    return trim(head).starts_with("content-length:") && contains(head.substr(0, 256), R"("params")") &&
           !contains(head.substr(0, 256), R"("method")");
}

void read_messages(Cursor& text, SourceId source, EventSink& sink) {
    constexpr std::size_t piece = std::size_t{1} << 16U;
    // The file does not say when a message came.
    run::Journal journal(sink, source);
    Transcript transcript(journal);
    MessageReader reader([&](Message& message) { transcript.take(message, Instant()); });
    while (!text.at_end()) reader.take(text.take(piece));
    reader.finish();
    const bool whole = transcript.finish(Instant());
    if (transcript.runs() == 0) throw Error("line 1: it holds no whole message about tests");
    if (!transcript.interruption().empty()) journal.cancel(transcript.interruption(), Instant());
    if (whole) journal.end(Instant());
}

}  // namespace

Format messages_format() {
    return {.kind = messages_kind, .recognises = holds_messages, .read = read_messages};
}

}  // namespace testtape::python
