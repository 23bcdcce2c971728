#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/run/suite.hpp"

namespace testtape::dotnet {

namespace marks {
struct Reading;
}

/// What the attributes of a test assembly say about running its tests side by side, which discovery does not
/// reveal. Nothing of the assembly is run. docs/run.md has the table of marks.
///
/// A class is named as the runtime does: Ns.Outer+Inner, Ns.Generic`1. A method has its bare name.
class AssemblyMarks {
public:
    /// Throws Error if the file is no sound assembly.
    explicit AssemblyMarks(const std::filesystem::path& assembly);

    /// A class that is not found has the assembly's tie, and is not splittable.
    [[nodiscard]] run::Bonds bonds_of(std::string_view class_name, std::string_view method) const;

    /// Whether it is a test of xUnit or TUnit that runs only on request.
    [[nodiscard]] bool is_explicit(std::string_view class_name, std::string_view method) const;

    /// A line for each thing that bears on the whole assembly.
    [[nodiscard]] std::vector<std::string> remarks() const;

private:
    std::shared_ptr<const marks::Reading> reading_;
};

}  // namespace testtape::dotnet
