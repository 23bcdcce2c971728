#pragma once

#include <optional>
#include <string>

#include "live/flags.hpp"
#include "live/run/coordinator.hpp"

namespace testtape {

/// The flags of `run` that say in which order tests run, and for how long.
class OrderFlags {
public:
    void declare(Flags& arguments);

    /// Before the defaults of testtape.toml are taken. It draws the seed if none is given, and names it on
    /// standard error. Throws Error.
    void apply(RunRequest& request) const;

private:
    std::optional<std::string> seed_;
    std::optional<std::string> budget_;
    bool in_order_ = false;
    bool failures_first_ = false;
};

}  // namespace testtape
