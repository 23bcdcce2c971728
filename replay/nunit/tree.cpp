#include "replay/nunit/tree.hpp"

#include <functional>
#include <utility>

namespace testtape::nunit {

namespace {

Node node_with(const Test& test, std::uint32_t line, auto&& text) {
    return {.id = text(test.id),
            .name = text(test.name),
            .full_name = text(test.full_name),
            .type = text(test.type),
            .class_name = text(test.class_name),
            .method_name = text(test.method_name),
            .skip_reason = text(test.skip_reason),
            .properties = test.properties,
            .line = line,
            .state = test.state,
            .suite = test.suite,
            .is_explicit = test.state == RunState::on_request};
}

}  // namespace

Node node_of(const Test& test, std::uint32_t line, TextPool& pool) { return node_with(test, line, pool); }

void Tree::add(const Test& test, std::uint32_t line) {
    add(node_with(test, line, std::identity()), test.parent_id);
}

void Tree::add(Node node, std::string_view parent_id) {
    while (!open_suites_.empty() && nodes_[open_suites_.back()].id != parent_id) open_suites_.pop_back();
    if (!open_suites_.empty()) {
        node.parent = open_suites_.back();
        node.is_explicit |= nodes_[open_suites_.back()].is_explicit;
    }
    if (node.suite) {
        open_suites_.push_back(static_cast<std::uint32_t>(nodes_.size()));
    } else {
        ++cases_;
        if (node.is_explicit) ++explicit_cases_;
    }
    nodes_.push_back(std::move(node));
}

Test Tree::test_of(const Node& node) const {
    const Node* parent = parent_of(node);
    return {.id = node.id,
            .parent_id = parent != nullptr ? parent->id : "",
            .name = node.name,
            .full_name = node.full_name,
            .suite = node.suite,
            .type = node.type,
            .class_name = node.class_name,
            .method_name = node.method_name,
            .state = node.state,
            .skip_reason = node.skip_reason,
            .properties = node.properties};
}

}  // namespace testtape::nunit
