#include "recorder/mtp/node.hpp"

#include <algorithm>
#include <utility>

#include "schemas/vstest.hpp"

namespace testtape::mtp {
namespace {

bool is_guid(std::string_view text) {
    return text.size() == 36 && std::ranges::count(text, '-') == 4 &&
           text.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
}

std::string qualified_name(const Node& node, Naming naming) {
    if (!node.vstest_name.empty()) return node.vstest_name;
    if (naming == Naming::nunit) return is_guid(node.uid) ? "" : node.uid;
    return node.type.empty() || node.method.empty() ? "" : node.type + "." + node.method;
}

Outcome outcome_of(std::string_view word) {
    if (word == state::passed) return Outcome::passed;
    if (word == state::skipped) return Outcome::skipped;
    if (word == state::failed || word == state::error || word == state::timed_out) return Outcome::failed;
    return Outcome::other;
}

Result result_of(const Node& node) {
    Result result{.outcome = node.superseded ? Outcome::other : outcome_of(node.state),
                  .status = node.state,
                  .label = node.superseded ? "superseded" : "",
                  .duration = node.duration,
                  .stack_trace = node.stack_trace,
                  .output = node.standard_output + node.standard_error};
    (result.outcome == Outcome::failed ? result.message : result.reason) = node.message;
    return result;
}

}  // namespace

Test test_of(const Node& node, Naming naming) {
    Test test{.id = node.uid,
              .name = node.display_name,
              .full_name = qualified_name(node, naming),
              .class_name = node.type,
              .method_name = node.method};
    for (const Field& trait : node.traits) {
        test.properties.push_back(
            trait.value.empty() ? Field{std::string(vstest::category_property), trait.name} : trait);
    }
    return test;
}

EventBody event_of(const Node& node, Naming naming) {
    Test test = test_of(node, naming);
    if (node.state == state::discovered) return TestFound{std::move(test)};
    if (node.state == state::in_progress) return TestStarted{std::move(test)};
    return TestFinished{std::move(test), result_of(node)};
}

}  // namespace testtape::mtp
