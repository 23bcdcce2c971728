#pragma once

#include <string>
#include <vector>

#include "replay/nunit/repro/sample.hpp"

namespace testtape::nunit {

/// Writes a node's run state and properties as C# attributes: NUnit's own, or else those of Exact.cs.
class MarkWriter {
public:
    using Words = std::vector<std::string>;

    explicit MarkWriter(Numbers numbers) : numbers_(numbers) {}

    /// For an assembly, a class or a method, as in `Category("Slow")`.
    Words attributes(const Node& node);

    /// Named arguments for TestCase or TestFixture; nothing if they cannot say it all.
    [[nodiscard]] std::optional<Words> options(const Node& node) const;

    /// An attribute of Exact.cs, with the node's marks after `arguments`.
    std::string exact(std::string_view attribute, Words arguments, const Node& node);

    [[nodiscard]] bool is_unmarked(const Node& node) const;

    [[nodiscard]] bool needs_exact_attributes() const { return needs_exact_; }

    /// Whether a property would change how a test is run, and cannot be given as text. It is left out.
    static bool steers(std::string_view property);

private:
    struct Property {
        std::string name;
        std::string value;  ///< As C#.
        bool is_category = false;
    };

    [[nodiscard]] std::vector<Property> properties_of(const Node& node) const;

    Numbers numbers_;
    bool needs_exact_ = false;
};

}  // namespace testtape::nunit
