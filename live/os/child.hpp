#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/support/command_line.hpp"
#include "live/os/deadline.hpp"

namespace testtape {

/// Searches PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

int own_process_id();

/// A process that has no input and no terminal, in a group of its own. When it exits, or this object goes,
/// whatever is left of that group is ended, and nothing else is. One thread at a time.
class Child {
public:
    /// What becomes of the rest of the group when the process exits.
    enum class Offspring : std::uint8_t {
        end,
        stay,     ///< They go with this object.
        live_on,  ///< For servers that others share, and that end by themselves.
    };

    /// Throws Error if it cannot be started.
    explicit Child(const CommandLine& command, Offspring offspring = Offspring::end);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    Child(Child&&) = delete;
    Child& operator=(Child&&) = delete;
    ~Child();

    /// Takes in its output, and waits at most `patience` for some. Gives the exit code once there is one;
    /// 128 + n for signal n.
    std::optional<int> poll(TimeLimit patience = TimeLimit::zero());

    /// The exit code, or nothing if the time is up first. Throws Interrupted.
    std::optional<int> wait(TimeLimit limit);

    /// Whether ProcessFacts::runs holds for a process of the group.
    [[nodiscard]] bool has_process_of(const std::filesystem::path& program) const;

    /// Standard output and error, merged. Of more than 2 MiB, the middle is left out.
    [[nodiscard]] const std::string& output() const;

private:
    static void keep(std::string& output, std::string_view more);

    class State;
    std::unique_ptr<State> state_;
};

struct Finished {
    std::optional<int> exit_code;  ///< Nothing if it was ended at the time limit.
    std::string output;
};

Finished run_to_end(const CommandLine& command, TimeLimit limit,
                    Child::Offspring offspring = Child::Offspring::end);

}  // namespace testtape
