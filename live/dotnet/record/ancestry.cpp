#include "live/dotnet/record/ancestry.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "live/os/conventions.hpp"
#include "live/os/foreground.hpp"
#include "live/os/processes.hpp"
#include "recorder/dotnet/assembly.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

bool is_recorder(const ProcessFacts& process) {
    std::error_code ignored;
    return fs::equivalent(process.program, own_program(), ignored);
}

/// An application starts itself again to watch over its tests, or to retry them.
bool works_for_its_parent(const ProcessFacts& process) {
    return std::ranges::any_of(process.words,
                               [](const std::string& word) { return word.starts_with("--internal-"); });
}

bool is_test_host(const ProcessFacts& process) try {
    const std::vector<std::string>& words = process.words;
    const std::string name = os::program_name(process.program);
    // Such as testhost.net48.x86.exe.
    if (before(name, ".") == "testhost" || is_application(os::assembly_behind(process.program))) return true;
    if (std::ranges::count(words, "testhost.dll", file_name) > 0) return true;
    // Where our stand-in cannot become the real program, it stays as its parent.
    const bool is_stand_in =
        process.program.has_extension() && process.program.extension() == os::here.shadow_ending;
    if (name != "dotnet" || is_stand_in || words.size() < 2) return false;
    const std::string& assembly = words[words[1] == "exec" && words.size() > 2 ? 2 : 1];
    return assembly.ends_with(".dll") && is_application(process.folder / assembly);
} catch (const Error&) {
    return false;
}

}  // namespace

bool was_started_by_a_test(int process) {
    for (auto child = ProcessFacts::of(process); child;) {
        auto parent = ProcessFacts::of(child->parent);
        if (!parent || is_recorder(*parent)) break;
        if (!works_for_its_parent(*child) && is_test_host(*parent)) return true;
        child = std::move(parent);
    }
    return false;
}

std::optional<int> writer_of(const fs::path& log) {
    constexpr std::size_t near = 4096;
    std::string head(near, '\0');
    std::ifstream file(log, std::ios::binary);
    file.read(head.data(), near);
    head.resize(static_cast<std::size_t>(file.gcount()));
    std::string_view rest =
        contains(before(head, "\n"), "TpTrace ") ? after(head, " 0 : ") : after(head, " PID: ");
    const auto id = parse_integer(take_all(rest, "0123456789"));
    if (id && !rest.empty()) return static_cast<int>(*id);
    return head.size() == near ? std::optional(0) : std::nullopt;
}

}  // namespace testtape::dotnet
