#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace testtape {

/// What the system says of a process that runs. A part that it keeps to itself is empty.
struct ProcessFacts {
    int parent = 0;         ///< 0 if it has ended.
    std::string beginning;  ///< Tells it from a later process with its id.
    std::filesystem::path program;
    std::vector<std::string> words;  ///< Its command line, with the program.
    std::filesystem::path folder;

    static std::optional<ProcessFacts> of(int id);

    /// Whether it runs a program of this file name, with any extension, or was given one as its first
    /// argument.
    [[nodiscard]] bool runs(const std::filesystem::path& name) const {
        for (std::size_t place = 0; place < 2 && place < words.size(); ++place) {
            const std::filesystem::path file(words[place]);
            if (file.filename() == name || file.stem() == name) return true;
        }
        return false;
    }
};

}  // namespace testtape
