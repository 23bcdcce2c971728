#include "analyzers/failure/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include "engine/support/slices.hpp"

namespace testtape::failure {
namespace {

/// `digits` may go on with anything.
std::optional<Frame> frame_at(std::string_view file, std::string_view digits) {
    std::uint32_t line = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), line);
    if (line == 0 || !contains(file_name(file), ".")) return std::nullopt;
    return Frame{std::string(file), line};
}

/// `Cart+<Add>d__1.MoveNext` and `Cart.<>c.<Add>b__1_0` give `Cart.Add`.
std::string as_written(std::string_view method) {
    const std::size_t generated = method.find('<');
    if (generated == npos || generated == 0) return std::string(method);
    return fmt::format("{}.{}", method.substr(0, generated - 1),
                       before(method.substr(method.rfind('<') + 1), ">"));
}

/// `in C:\src\Cart.cs:line 14`
std::optional<Frame> place_after_call(std::string_view words) {
    const std::string_view path = after(words, " ");
    const std::size_t colon = path.rfind(':');
    if (colon == npos || path.substr(colon).starts_with(": ")) return std::nullopt;
    const std::string_view number = path.substr(colon + 1);
    return frame_at(path.substr(0, colon), contains(number, " ") ? after(number, " ") : number);
}

/// `File "cart.py", line 7, in add`, `cart.py:7: in add`, or `cart.py:7:` below the source of its function.
std::optional<Frame> script_frame_in(std::string_view line) {
    std::optional<Frame> frame;
    if (std::string_view rest = trim(line); skip(rest, "File \"")) {
        frame = frame_at(before(rest, "\", line "), after(rest, "\", line "));
    } else if (const std::size_t end = line.find(".py:"); end != npos && !contains(" >", line.substr(0, 1)) &&
                                                          !line.starts_with("E ") && !contains(line, " = ")) {
        const std::string_view number = line.substr(end + 4);
        if (contains(number, ":")) frame = frame_at(line.substr(0, end + 3), number);
    }
    if (const std::size_t in = line.rfind(" in "); frame && in != npos)
        frame->method = trim(line.substr(in + 4));
    return frame;
}

}  // namespace

std::string Frame::place() const { return line == 0 ? file : fmt::format("{}:{}", file, line); }

std::optional<Frame> managed_frame_in(std::string_view line) {
    std::optional<Frame> placed;
    if (const std::size_t end = line.find("): at "); end != npos) {
        const std::size_t open = line.rfind('(', end);
        if (open != npos) placed = frame_at(line.substr(0, open), line.substr(open + 1));
        line.remove_prefix(end + 3);
    }
    const std::size_t blank = line.find(' ');
    const std::size_t bracket = line.find('(');
    constexpr std::size_t longest_word = 9;
    if (blank > longest_word || bracket == npos || bracket < blank) return std::nullopt;
    if (!placed) placed = place_after_call(after(line, ") "));
    const std::string_view method = line.substr(blank + 1, bracket - blank - 1);
    // A name of F# may have blanks, and so has a sentence.
    if (!contains(method, ".") || (contains(method, " ") && !placed)) return std::nullopt;
    Frame frame = placed.value_or(Frame());
    frame.method = as_written(method);
    return frame;
}

std::vector<Frame> frames_in(std::string_view stack) {
    std::vector<Frame> frames;
    std::vector<Frame> outermost_first;
    std::string_view function;
    while (!stack.empty()) {
        const std::string_view line = take_line(stack);
        std::string_view code = trim(line);
        if (auto scripted = script_frame_in(line)) {
            if (const auto shown = std::exchange(function, {}); scripted->method.empty())
                scripted->method = shown;
            outermost_first.push_back(std::move(*scripted));
        } else if (skip(code, "def ") || skip(code, "async def ")) {
            if (function.empty()) function = before(code, "(");
        } else if (auto managed = managed_frame_in(code); managed && managed->line != 0) {
            frames.push_back(std::move(*managed));
        }
    }
    // A traceback quotes source and values, which may look like anything.
    if (!outermost_first.empty()) frames.assign(outermost_first.rbegin(), outermost_first.rend());
    std::set<std::string> met;
    std::erase_if(frames, [&](const Frame& frame) { return !met.insert(frame.place()).second; });
    constexpr std::ptrdiff_t each_end = 100;
    if (std::ssize(frames) > 2 * each_end) frames.erase(frames.begin() + each_end, frames.end() - each_end);
    return frames;
}

}  // namespace testtape::failure
