#include "analyzers/redaction/rules.hpp"

#include <algorithm>

#include "analyzers/redaction/vocabulary.hpp"

namespace testtape::redaction {
namespace {

/// The root of a tree is named by its file, and so is the result of a whole file.
std::string title_masked(std::string_view text, bool suite, Masks& masks) {
    constexpr std::size_t ending = 4;
    const bool binary = is_listed(text.substr(text.size() - std::min(text.size(), ending)), ".dll .exe");
    const bool is_path = suite ? binary || is_absolute(text) : binary && is_absolute(text);
    return is_path ? masks.path(text) : masks.name(text);
}

}  // namespace

Test bare_test(const Test& test, Masks& masks) {
    if (is_absolute(test.class_name)) {
        masks.secret(std::string_view(test.class_name)
                         .substr(0, test.class_name.size() - file_name(test.class_name).size()));
    }
    masks.note_test(test.full_name);
    masks.note_test(test.name);
    if (!test.payload.type.empty()) masks.count(Removal::opaque);
    Test bare{.id = masks.id(test.id), .parent_id = masks.id(test.parent_id), .suite = test.suite};
    bare.full_name = title_masked(test.full_name, test.suite, masks);
    bare.name = title_masked(test.name, test.suite, masks);
    bare.class_name = masks.name(test.class_name);
    bare.method_name = masks.name(test.method_name);
    bare.state = test.state;
    return bare;
}

Result bare_result(const Result& result, Masks& masks) {
    if (!result.message.empty() || !result.reason.empty()) masks.count(Removal::message);
    if (!result.stack_trace.empty()) masks.count(Removal::stack_trace);
    if (!result.output.empty()) masks.count(Removal::output);
    masks.count(Removal::attachment, result.attachments.size());
    return {.outcome = result.outcome,
            .restated = result.restated,
            .start = result.start,
            .end = result.end,
            .duration = result.duration};
}

std::nullopt_t dropped(const EventBody& body, Masks& masks) {
    if (std::holds_alternative<Output>(body)) {
        masks.count(Removal::output);
    } else if (std::holds_alternative<Log>(body)) {
        masks.count(Removal::log);
    } else {
        masks.count(std::holds_alternative<Fact>(body) ? Removal::fact : Removal::opaque);
    }
    return std::nullopt;
}

}  // namespace testtape::redaction
