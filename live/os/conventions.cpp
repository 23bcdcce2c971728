#include "live/os/conventions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "engine/support/text.hpp"

namespace testtape::os {
namespace {

std::string without_ending(std::string name) {
    for (const std::string_view ending : {here.program_ending, here.shadow_ending}) {
        if (ends_ignoring_case(name, ending)) return name.substr(0, name.size() - ending.size());
    }
    return name;
}

}  // namespace

std::string program_name(const std::filesystem::path& program) {
    std::string name = without_ending(program.filename().string());
    const auto lower = [](unsigned char c) { return static_cast<char>(std::tolower(c)); };
    if (!here.program_ending.empty()) std::ranges::transform(name, name.begin(), lower);
    return name;
}

std::filesystem::path program_file(std::filesystem::path program) { return program += here.program_ending; }

std::filesystem::path assembly_behind(const std::filesystem::path& program) {
    return without_ending(program.string()) + ".dll";
}

std::string prepended(const std::filesystem::path& entry, std::string_view list) {
    return fmt::format("{}{}{}", entry.string(), list.empty() ? "" : here.list_separator, list);
}

}  // namespace testtape::os
