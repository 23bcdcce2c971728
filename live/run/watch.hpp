#pragma once

#include <functional>
#include <string>
#include <vector>

#include "live/flags.hpp"

namespace testtape {

/// The flags --watch and --watch-pattern, and what they do.
class Watch {
public:
    void declare(Flags& arguments);

    /// Does the work once. With --watch it does it again after each change of a file in the current folder or
    /// beside a target, until a signal ends the program; an Error then ends only its own round.
    Exit repeat(const std::vector<std::string>& targets, const std::function<Exit()>& work) const;

private:
    bool wanted_ = false;
    std::vector<std::string> patterns_;
};

}  // namespace testtape
