#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/nunit/model/prediction.hpp"

// Microsoft.Testing.Platform hands selected tests to the adapter as a filter string, and not every name
// survives that.

namespace testtape::nunit {

struct Misreading {
    std::string looked_for;  ///< The name that the adapter makes of it; empty if there is none.
    std::string reason;
    bool stops = false;  ///< No test of the selection runs.
};

class NameReader {
public:
    /// For the versions and the settings of this request.
    explicit NameReader(const Request& request);

    /// Nothing if the name arrives as it is, or if the model cannot tell. The platform escapes the first name
    /// of a selection in another way than the others.
    [[nodiscard]] std::optional<Misreading> misreading(std::string_view name, bool first = true) const;

    /// The selection that the adapter turns into this list of names. A name that could stand for several
    /// tests of the tree stays as it is.
    [[nodiscard]] std::vector<std::string> selection_behind(std::vector<std::string> listed,
                                                            const Tree& tree) const;

private:
    Request request_;
};

/// The selection that the platform writes as this filter string, if there is one.
std::optional<std::vector<std::string>> selection_in(std::string_view filter, const Request& request);

}  // namespace testtape::nunit
