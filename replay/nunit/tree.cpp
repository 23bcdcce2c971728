#include "replay/nunit/tree.hpp"

#include <functional>
#include <utility>

namespace testtape::nunit {

Node node_of(const Observation& test) {
    return {.id = test.id,
            .name = test.name,
            .full_name = test.full_name,
            .type = test.type,
            .class_name = test.class_name,
            .method_name = test.method_name,
            .skip_reason = test.skip_reason,
            .properties = test.properties,
            .line = test.line,
            .state = test.state,
            .suite = test.suite,
            .is_explicit = test.state == RunState::on_request};
}

Tree::Tree(const Observations& found) {
    nodes_.reserve(found.size());
    for (const Observation& test : found) add(node_of(test), test.parent_id);
}

void Tree::add(const Test& test, std::uint32_t line) {
    if (!texts_) texts_ = std::make_shared<TextPool>();
    TextPool& texts = *texts_;
    std::string properties;
    for (const auto& [name, value] : test.properties) Fields::pack(name, value, properties);
    add(node_of({.id = texts.add(test.id),
                 .name = texts.add(test.name),
                 .full_name = texts.add(test.full_name),
                 .type = texts.add(test.type),
                 .class_name = texts.add(test.class_name),
                 .method_name = texts.add(test.method_name),
                 .skip_reason = texts.add(test.skip_reason),
                 .properties = Fields(texts.add(properties)),
                 .line = line,
                 .state = test.state,
                 .suite = test.suite}),
        test.parent_id);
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
    nodes_.push_back(node);
}

Tree Tree::copy() const {
    Tree own;
    own.nodes_.reserve(nodes_.size());
    for (const Node& node : nodes_) own.add(test_of(node), node.line);
    return own;
}

Test Tree::test_of(const Node& node) const {
    const Node* parent = parent_of(node);
    return {.id = node.id,
            .parent_id = parent != nullptr ? parent->id : Text(),
            .name = node.name,
            .full_name = node.full_name,
            .suite = node.suite,
            .type = node.type,
            .class_name = node.class_name,
            .method_name = node.method_name,
            .state = node.state,
            .skip_reason = node.skip_reason,
            .properties = node.properties.copy()};
}

}  // namespace testtape::nunit
