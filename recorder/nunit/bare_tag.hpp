#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace testtape::nunit {

/// An element with no children and no entities, just as the engine writes it: `<name a='1' b='2' />`. Most
/// of a dump is these, and they are read in place, three times as fast as through a tree.
class BareTag {
public:
    struct Attribute {
        std::string_view name;
        std::string_view value;
    };

    /// False for any other text, which pugixml must then judge. The views point into `text`.
    bool read(std::string_view text);

    [[nodiscard]] std::string_view name() const { return name_; }
    [[nodiscard]] std::span<const Attribute> attributes() const { return attributes_; }

private:
    std::string_view name_;
    std::vector<Attribute> attributes_;
};

}  // namespace testtape::nunit
