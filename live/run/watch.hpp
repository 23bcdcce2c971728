#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "live/flags.hpp"
#include "live/run/choice.hpp"

namespace testtape {

/// The flags --watch and --watch-pattern, and what they do.
class Watch {
public:
    struct Work {
        std::function<Exit(bool after_failures)> round;
        /// Optional. The keys change it between rounds.
        Choice* choice = nullptr;
        /// Optional. The files and folders that the last round was built from.
        std::function<std::set<std::string>()> inputs;
    };

    void declare(Flags& arguments);

    [[nodiscard]] bool is_wanted() const { return wanted_ || !patterns_.empty(); }

    /// Does one round. With --watch it does another after each change of a file and for each key, until q or
    /// a signal; an Error then ends only its own round.
    [[nodiscard]] Exit repeat(const std::vector<std::string>& targets, const Work& work) const;

private:
    bool wanted_ = false;
    std::vector<std::string> patterns_;
};

}  // namespace testtape
