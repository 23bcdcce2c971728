#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <memory>
#include "engine/contracts/test.hpp"
#include "engine/store/observations.hpp"

namespace testtape::nunit {

struct Node {
    Text id;
    Text name;
    Text full_name;
    Text type;
    Text class_name;
    Text method_name;
    Text skip_reason;
    Fields properties;
    std::optional<std::uint32_t> parent;  ///< An index into the tree's nodes.
    std::uint32_t line = 0;
    RunState state = RunState::unstated;
    bool suite = false;
    bool is_explicit = false;  ///< By its own state or an ancestor's.

    /// Whether it holds the cases of one method.
    [[nodiscard]] bool is_method_suite() const {
        return suite && (type.ends_with("Method") || type == "Theory");
    }
};

/// It has no parent yet.
Node node_of(const Observation& test);

/// The suites and test cases that Explore gave, in document order.
class Tree {
public:
    Tree() = default;
    /// It has a node for each row, and refers to their store.
    explicit Tree(const Observations& found);

    /// Parents come before their children.
    void add(Node node, std::string_view parent_id);
    void add(const Test& test, std::uint32_t line);

    /// One that does not refer to a store.
    [[nodiscard]] Tree copy() const;

    /// What `add` would make this node of.
    [[nodiscard]] Test test_of(const Node& node) const;

    /// Makes room for about this many test cases and their suites.
    void expect(std::size_t cases) { nodes_.reserve(cases + (cases / 4)); }

    [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
    [[nodiscard]] bool empty() const { return nodes_.empty(); }
    [[nodiscard]] std::size_t cases() const { return cases_; }
    [[nodiscard]] std::size_t explicit_cases() const { return explicit_cases_; }

    /// Null in an empty tree.
    [[nodiscard]] const Node* assembly() const { return empty() ? nullptr : &nodes_.front(); }
    [[nodiscard]] const Node* parent_of(const Node& node) const {
        return node.parent ? &nodes_[*node.parent] : nullptr;
    }

    [[nodiscard]] std::size_t index_of(const Node& node) const {
        return static_cast<std::size_t>(&node - nodes_.data());
    }

    /// Whether it is a case of a generic method that is itself marked explicit. Its body cannot be called.
    [[nodiscard]] bool is_unbound(const Node& node) const {
        return node.state == RunState::on_request && node.parent &&
               nodes_[*node.parent].type == "GenericMethod";
    }

private:
    std::vector<Node> nodes_;
    std::shared_ptr<TextPool> texts_;  ///< Of the nodes that were made from a Test.
    std::vector<std::uint32_t> open_suites_;
    std::size_t cases_ = 0;
    std::size_t explicit_cases_ = 0;
};

}  // namespace testtape::nunit
