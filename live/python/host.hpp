#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "live/os/child.hpp"
#include "live/os/file_lock.hpp"
#include "live/os/temporary_folder.hpp"
#include "live/python/pipe.hpp"
#include "recorder/python/messages.hpp"

namespace testtape::python {

/// The values of TESTTAPE_REQUEST.
namespace request {
inline constexpr std::string_view discover = "discover";
/// The framework's own command, which lists its tests and then waits for Host::assign.
inline constexpr std::string_view discover_and_run = "discover-and-run";
inline constexpr std::string_view run = "run";
inline constexpr std::string_view merge = "merge";  ///< The reports of hosts that each ran a part.
}  // namespace request

struct HostEnd {
    std::optional<int> exit_code;  ///< Nothing if we ended it.
    std::string last_words;        ///< The gist of its output, on one line.

    /// `exited with code 1: ` and its last words. It must have an exit code.
    [[nodiscard]] std::string text() const;
};

/// A Python process and its pipe. No process of it is left when it goes. One thread at a time.
class Host {
public:
    /// `ids` has a test on each line. Throws Error.
    Host(CommandLine command, std::string_view request, std::string_view ids = {});

    /// Lets a host that waits go on with these tests, or without any ids with all that it has listed.
    void assign(std::optional<std::string_view> ids);

    /// Hands on each message as it comes, until the process exits or `enough` holds. Throws Interrupted.
    void follow(const Hearer& hearer, const std::function<bool()>& enough);

    /// Follows it, ends what is left of it, and hands on its last messages.
    HostEnd finish(const Hearer& hearer, const std::function<bool()>& enough);

private:
    TemporaryFolder folder_;
    const Hearer* hearer_ = nullptr;
    Pipe pipe_;
    std::optional<FileLock> gate_;
    std::optional<Child> child_;
};

}  // namespace testtape::python
