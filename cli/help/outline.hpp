#pragma once

#include <string>
#include <vector>

namespace testtape::cli {

/// The program or one of its commands, as it was declared to the parser.
struct Outline {
    struct Parameter {
        std::vector<std::string>
            names;  ///< "-o" and "--output"; or "INPUT" for one that is known by its place.
        std::string help;
        std::vector<std::string> choices;
        bool takes_value = false;
        bool required = false;
        bool repeats = false;

        [[nodiscard]] bool positional() const { return !names.front().starts_with('-'); }
    };

    std::string name;
    std::string summary;
    std::vector<Parameter> parameters;
    std::vector<Outline> commands;
};

}  // namespace testtape::cli
