#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/platform/records.hpp"

// What tells one run from another. No file names its run, so it takes paths, times, processes and counts.

namespace testtape::platform {

/// Something that two sources about one run cannot state differently.
struct Claim {
    enum class About : std::uint8_t { filter, adapter, scope, matched, passed, failed, explored, finished };

    About about = About::filter;
    std::string text;      ///< Unless it is a count,
    std::size_t low = 0;   ///< which may be any from here
    std::size_t high = 0;  ///< to here.
    Evidence evidence;     ///< Its phrase completes "the file says that".
};

struct Marks {
    const Source* source = nullptr;
    const Record* record = nullptr;  ///< Null for an adapter's own record of a run.
    std::string role;                ///< A run has one source of each, apart from copies and parts.
    std::string_view assembly;       ///< Empty if it is not named.
    std::string target_framework;
    std::optional<Period> period;
    bool open_start = false;  ///< The run may have begun before the period,
    bool open_end = false;    ///< or gone on after it.
    std::string_view runner_pid;
    std::string_view host_pid;
    std::vector<Claim> claims;
};

Marks marks_of(const Record& record);

enum class Likeness : std::uint8_t { apart, unknown, same };

/// By paths, times and processes.
Likeness likeness(const Marks& a, const Marks& b);

/// Whether they may be about one assembly.
bool same_assembly(const Marks& a, const Marks& b);

/// Whether the first is certain to have ended before the second began.
bool is_earlier(const Marks& a, const Marks& b);

struct Conflict {
    const Claim* one = nullptr;
    const Claim* other = nullptr;
};

std::vector<Conflict> conflicts(const Marks& a, const Marks& b);

/// Whether both count the tests that passed, and alike.
bool counts_agree(const Marks& a, const Marks& b);

/// In any letter case and with either slash; one may be the end of the other.
bool same_path(std::string_view a, std::string_view b);

/// `C:\bin\Shop.Tests.dll` gives `SHOP.TESTS`.
std::string assembly_key(std::string_view path);

/// `bin/Debug/net8.0/Shop.dll` gives `net8.0`; empty if no folder is named like a target framework.
std::string target_framework_in(std::string_view path);

}  // namespace testtape::platform
