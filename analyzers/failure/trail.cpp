#include "analyzers/failure/trail.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "analyzers/test_story.hpp"
#include "engine/store/test_case.hpp"
#include "engine/support/slices.hpp"
#include "schemas/run.hpp"

namespace testtape::failure {
namespace {

/// Packages and generated code have files too, and often inside the project's folder.
bool is_foreign(const Frame& frame) {
    constexpr auto folders = std::to_array<std::string_view>(
        {"/site-packages/", "/dist-packages/", "/lib/python", "/lib/pypy", "/.nuget/", "/obj/"});
    const std::string path = '/' + replaced(frame.file, "\\", "/");
    return std::ranges::any_of(folders, [&](std::string_view folder) { return contains(path, folder); }) ||
           (path.ends_with(".py") && contains(path, "/Lib/"));
}

/// The last two parts of a qualified name, without parameters of any kind.
struct Member {
    std::string_view type;
    std::string_view method;

    explicit Member(std::string_view name) {
        for (std::string_view* part : {&method, &type}) {
            const std::size_t start = name.find_last_of(".:+") + 1;
            *part = trim(name.substr(start, name.find_first_of("([<`", start) - start));
            name = name.substr(0, name.substr(0, start).find_last_not_of(".:+") + 1);
        }
    }
};

/// The code under test may have a method of the test's name, a base class may have the test, and the test may
/// be shown by another name. So the outermost frame that fits best tells which method is the test.
std::optional<std::size_t> frame_of_test(std::string_view name, const std::vector<Frame>& frames) {
    const Member test(without_case(name));
    const auto fit = [&](const Frame& frame) {
        const Member own(frame.method);
        return (own.method == test.method ? 2 : 0) + (!own.type.empty() && own.type == test.type ? 1 : 0);
    };
    const auto outermost_first = frames | std::views::reverse;
    const auto best = std::ranges::max_element(outermost_first, {}, fit);
    if (best == outermost_first.end() || fit(*best) == 0) return std::nullopt;
    const auto is_in_it = [&](const Frame& frame) {
        return frame.method == best->method && frame.file == best->file;
    };
    return static_cast<std::size_t>(std::ranges::find_if(frames, is_in_it) - frames.begin());
}

/// `/home/ann` of a whole path. Relative ones have none.
std::string_view top_of(std::string_view file) {
    const std::size_t first = file.find_first_of("/\\", 1);
    const bool is_whole = file.starts_with('/') || contains(file, ":");
    return is_whole && first != npos ? file.substr(0, file.find_first_of("/\\", first + 1)) : "";
}

}  // namespace

Frame declaration_of(const TestCase& test) {
    if (!test.found) return {};
    const Fields fields = test.found->fields;
    return {std::string(fields[run::field::file]),
            static_cast<std::uint32_t>(parse_integer(fields[run::field::line]).value_or(0))};
}

Trail trail_of(std::string_view test, std::string_view stack, const Frame& declared,
               const Checkout& checkout) {
    std::vector<Frame> named = frames_in(stack);
    std::erase_if(named, is_foreign);
    Trail trail;
    const auto add_if_found = [&](const Frame& frame) {
        if (const std::string& file = checkout.find(frame.file, declared.file); !file.empty())
            trail.frames.push_back({file, frame.line, frame.method});
    };
    std::ranges::for_each(named, add_if_found);
    // A set-up that fails is called by the framework, and not by the test.
    if (!declared.file.empty() && !frame_of_test(test, trail.frames)) add_if_found(declared);
    // A test of one line is declared where it fails.
    if (const std::size_t count = trail.frames.size();
        count > 1 && trail.frames[count - 2].place() == trail.frames.back().place() &&
        trail.frames.back().method.empty())
        trail.frames.pop_back();
    trail.at_hand = !trail.frames.empty();
    if (!trail.at_hand && !named.empty()) {
        // With no file to go by, the user's code is what was built in the same place as the test.
        const std::string top(top_of(named[frame_of_test(test, named).value_or(named.size() - 1)].file));
        std::erase_if(named, [&](const Frame& frame) { return top_of(frame.file) != top; });
        trail.frames = std::move(named);
    }
    if (trail.frames.empty() && !declared.file.empty()) trail.frames = {declared};
    if (!trail.frames.empty())
        trail.in_test = frame_of_test(test, trail.frames).value_or(trail.frames.size() - 1);
    return trail;
}

}  // namespace testtape::failure
