#include "live/os/child.hpp"

#include "live/os/interrupt.hpp"

namespace testtape {

void Child::keep(std::string& output, std::string_view more) {
    constexpr std::size_t kept_at_each_end = std::size_t{1} << 19U;
    output += more;
    if (output.size() > 4 * kept_at_each_end)
        output.replace(kept_at_each_end, output.size() - 2 * kept_at_each_end, "\n[...]\n");
}

std::optional<int> Child::wait(TimeLimit limit) {
    for (const Deadline deadline(limit);;) {
        throw_if_interrupted();
        const std::optional<int> exit_code = poll(wait_slice);
        if (exit_code || deadline.passed()) return exit_code;
    }
}

Finished run_to_end(const CommandLine& command, TimeLimit limit, Child::Offspring offspring) {
    Child child(command, offspring);
    const std::optional<int> exit_code = child.wait(limit);
    return {exit_code, child.output()};
}

}  // namespace testtape
