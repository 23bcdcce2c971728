#include "live/python/host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/support/text.hpp"
#include "live/excerpt.hpp"
#include "live/os/conventions.hpp"

namespace testtape::python {
namespace {

/// A heading, or a line of progress.
bool is_routine(std::string_view line) {
    constexpr std::array<std::string_view, 10> headings = {
        "===",      "cachedir:", "collected ", "collecting ", "configfile:",
        "inifile:", "platform ", "plugins:",   "rootdir:",    "testpaths:"};
    const std::size_t file = line.find(".py ");
    return std::ranges::any_of(headings, [&](std::string_view start) { return line.starts_with(start); }) ||
           line.ends_with("%]") || (line.ends_with(".py") && !contains(line, " ")) ||
           line.find_first_not_of(".sxXFE^~- ", file == npos ? 0 : file + 3) == npos;
}

/// Python puts the cause last, but after a fatal signal first.
std::string gist_of(std::string_view output) {
    constexpr std::size_t most_lines = 3;
    constexpr std::size_t longest = 600;
    const std::size_t fatal = output.rfind("Fatal Python error");
    std::vector<std::string> lines = lines_of(fatal == npos ? output : output.substr(fatal));
    std::erase_if(lines, is_routine);
    const std::size_t kept = std::min(lines.size(), most_lines);
    const auto shown = fatal == npos ? std::span(lines).last(kept) : std::span(lines).first(kept);
    for (std::string& line : shown) line = shortened(line, longest);
    return fmt::format("{}", fmt::join(shown, " | "));
}

}  // namespace

std::string HostEnd::text() const {
    const int code = exit_code.value_or(0);
    const bool by_signal = code > 128 && os::here.has_signals;
    return fmt::format("{} {}{}{}", by_signal ? "was ended by signal" : "exited with code",
                       by_signal ? code - 128 : code, last_words.empty() ? "" : ": ", last_words);
}

Host::Host(CommandLine command, std::string_view request, std::string_view ids)
    : pipe_(folder_.path() / "pipe", [this](Message& message) { (*hearer_)(message); }) {
    command.variables["TEST_RUN_PIPE"] = (folder_.path() / "pipe").string();
    command.variables["TESTTAPE_REQUEST"] = request;
    // The lock ends with us, so a host is never left waiting. It then finds no ids, and runs nothing.
    if (request == request::discover_and_run) gate_.emplace(folder_.path() / "ids.lock");
    if (gate_ || request == request::run)
        command.variables["RUN_TEST_IDS_PIPE"] = folder_.write("ids", ids).string();
    child_.emplace(command);
}

void Host::assign(std::optional<std::string_view> ids) {
    std::filesystem::remove(folder_.path() / "ids");
    if (ids) folder_.write("ids", *ids);
    gate_.reset();
}

void Host::follow(const Hearer& hearer, const std::function<bool()>& enough) {
    constexpr TimeLimit patience{4};  // Messages can wait, since their pipe is large. Its output cannot.
    hearer_ = &hearer;
    while (child_ && !enough() && !child_->poll(patience)) {
        throw_if_interrupted();
        pipe_.catch_up();
    }
}

HostEnd Host::finish(const Hearer& hearer, const std::function<bool()>& enough) {
    follow(hearer, enough);
    HostEnd end;
    if (child_) end = {child_->poll(), gist_of(child_->output())};
    child_.reset();
    pipe_.finish();
    return end;
}

}  // namespace testtape::python
