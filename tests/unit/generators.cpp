#include "tests/unit/generators.hpp"

#include <array>

namespace testtape::testing {
namespace {

void grow(nunit::Tree& tree, const Test& parent, std::size_t level, bool with_explicit) {
    constexpr std::array<const char*, 3> types = {"TestSuite", "TestFixture", "ParameterizedMethod"};
    for (int i = between(1, 3); i > 0; --i) {
        Test node{.id = std::to_string(tree.nodes().size()),
                  .parent_id = parent.id,
                  .name = some_word() + std::to_string(i)};
        node.full_name = level == 0 ? node.name : parent.full_name + "." + node.name;
        node.suite = level < 2 || (level == 2 && between(0, 2) == 0);
        node.type = node.suite ? types.at(level) : "";
        node.state =
            with_explicit && level > 0 && between(0, 5) == 0 ? RunState::on_request : RunState::runnable;
        if (between(0, 2) == 0) node.properties.push_back({"Category", some_word()});
        tree.add(node, 0);
        if (node.suite) grow(tree, node, level + 1, with_explicit);
    }
}

}  // namespace

nunit::Tree some_tree(bool with_explicit) {
    nunit::Tree tree;
    const Test assembly{.id = "0",
                        .name = "x.dll",
                        .full_name = "/x.dll",
                        .suite = true,
                        .type = "Assembly",
                        .state = RunState::runnable};
    tree.add(assembly, 0);
    grow(tree, assembly, 0, with_explicit);
    return tree;
}

nunit::Expression some_expression(int depth) {
    using Kind = nunit::Expression::Kind;
    const Kind kind =
        depth == 0 ? Kind::clause : one_of<Kind>({Kind::clause, Kind::all, Kind::any, Kind::negation});
    if (kind == Kind::negation) return nunit::Expression::negating(some_expression(depth - 1));
    nunit::Expression expression{.kind = kind};
    if (kind == Kind::clause) {
        expression.element = one_of<std::string>({"cat", "name", "test"});
        expression.regex = between(0, 1) == 0;
        expression.value = some_word() + (expression.element == "cat" || expression.regex ? "" : "1");
        return expression;
    }
    for (int i = between(2, 3); i > 0; --i) expression.operands.push_back(some_expression(depth - 1));
    return expression;
}

}  // namespace testtape::testing
