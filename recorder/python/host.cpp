#include "recorder/python/host.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"
#include "recorder/process/excerpt.hpp"
#include "recorder/process/temporary_folder.hpp"
#include "recorder/python/pipe.hpp"

namespace testtape::python {
namespace {

/// Python puts the cause last, but after a fatal signal first.
std::string gist_of(std::string_view output) {
    constexpr std::size_t most_lines = 3;
    constexpr std::size_t longest = 600;
    const std::size_t fatal = output.rfind("Fatal Python error");
    std::vector<std::string> lines = lines_of(fatal == npos ? output : output.substr(fatal));
    std::erase_if(lines, [](const std::string& line) {
        return line.starts_with("inifile:") || line.starts_with("rootdir:") ||
               line.find_first_not_of(".sxXFE^~ ") == npos;
    });
    const std::size_t kept = std::min(lines.size(), most_lines);
    const auto shown = fatal == npos ? std::span(lines).last(kept) : std::span(lines).first(kept);
    for (std::string& line : shown) line = shortened(line, longest);
    return fmt::format("{}", fmt::join(shown, " | "));
}

}  // namespace

HostEnd run_host(CommandLine command, const std::string& ids, const Hearer& hearer,
                 const std::stop_token& stop, std::optional<TimeLimit> limit) {
    TemporaryFolder folder;
    Pipe pipe(folder.path() / "pipe", hearer);
    command.variables["TEST_RUN_PIPE"] = (folder.path() / "pipe").string();
    command.variables["TESTTAPE_REQUEST"] = ids.empty() ? "discover" : "run";
    if (!ids.empty()) command.variables["RUN_TEST_IDS_PIPE"] = folder.write("ids", ids).string();

    HostEnd end;
    {
        Child child(command);
        const Deadline deadline(limit.value_or(TimeLimit::zero()));
        while (!end.exit_code && !stop.stop_requested() && !(limit && deadline.passed())) {
            throw_if_interrupted();
            pipe.catch_up(wait_slice / 2);
            end.exit_code = child.poll();
        }
        end.last_words = gist_of(child.output());
    }
    pipe.finish();
    return end;
}

}  // namespace testtape::python
