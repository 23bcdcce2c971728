#include "live/os/processes.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace testtape {

std::optional<ProcessFacts> ProcessFacts::of(int id) {
    constexpr int fields_after_parent = 18;
    const std::filesystem::path place = fmt::format("/proc/{}", id);
    std::string line;
    std::getline(std::ifstream(place / "stat"), line);
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    ProcessFacts facts;
    char state = 0;
    if (!(fields >> state >> facts.parent) || state == 'Z' || state == 'X') return std::nullopt;
    for (int i = 0; i < fields_after_parent; ++i) fields >> facts.beginning;
    std::error_code ignored;
    facts.program = std::filesystem::read_symlink(place / "exe", ignored);
    facts.folder = std::filesystem::read_symlink(place / "cwd", ignored);
    std::ifstream words(place / "cmdline", std::ios::binary);
    for (std::string word; std::getline(words, word, '\0');) facts.words.push_back(word);
    return facts;
}

}  // namespace testtape
