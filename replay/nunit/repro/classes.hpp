#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "replay/nunit/repro/sample.hpp"

// A tree of tests as the C# classes that it must have come from.

namespace testtape::nunit {

/// Whether it is the suite around the fixtures of one class.
bool is_fixture_group(const Node& node);

/// One case of a method, in each fixture that has it.
struct PlannedCase {
    std::vector<const Node*> nodes;
    std::vector<std::string> arguments;  ///< That give it its name; empty if none do.
};

struct PlannedMethod {
    std::string identifier;
    std::vector<const Node*> nodes;  ///< The test, or the suite of its cases, in each fixture that has it.
    std::vector<PlannedCase> cases;
    std::size_t parameters = 0;  ///< No two methods of one name have as many.
};

struct PlannedClass {
    std::string name_space;  ///< Identifiers, with dots between them.
    std::string identifier;
    std::vector<std::string> type_parameters;  ///< Its own, and not those of a class around it.
    PlannedClass* outer = nullptr;
    PlannedClass* base = nullptr;
    std::vector<PlannedClass*> nested;
    bool is_base = false;

    const Node* set_up_fixture = nullptr;
    std::vector<const Node*> tops;      ///< Its fixtures, or the suites around them, as namespaces hold them.
    std::vector<const Node*> fixtures;  ///< At any depth.
    std::deque<PlannedMethod> methods;

    /// `Outer+Inner`, without type parameters.
    [[nodiscard]] std::string display_name() const;

    /// With those of the classes around it.
    [[nodiscard]] std::size_t arity() const;
};

/// It refers to the tree.
class ClassPlan {
public:
    ClassPlan(const Tree& tree, Gaps& gaps);

    [[nodiscard]] const std::deque<PlannedClass>& classes() const { return classes_; }
    [[nodiscard]] const std::vector<const Node*>& children_of(const Node& node) const {
        return children_[tree_->index_of(node)];
    }

private:
    void add_tops(const Node& name_space);
    void add_fixtures(const Node& node, PlannedClass& owner);
    [[nodiscard]] std::string class_name_of(const Node& node) const;
    PlannedClass& class_named(std::string_view name);
    [[nodiscard]] std::string_view declarer_of(const Node& member) const;
    void link_bases();
    void add_members(const Node& fixture, PlannedClass& its_class);
    void add_cases(const Node& suite, PlannedMethod& method);
    void name_members(PlannedClass& planned);
    [[nodiscard]] std::string_view method_name_of(const Node& member) const;

    const Tree* tree_;
    std::vector<std::vector<const Node*>> children_;
    std::deque<PlannedClass> classes_;
    TextMap<PlannedClass*> by_name_;
    std::map<std::tuple<const PlannedClass*, std::string_view, bool, std::size_t>, PlannedMethod*> methods_;
    std::map<std::tuple<const PlannedMethod*, std::string_view, std::size_t>, std::size_t> cases_;
    std::vector<std::string> renamed_;
    std::vector<std::string> uneven_;
};

}  // namespace testtape::nunit
