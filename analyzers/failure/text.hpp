#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "analyzers/failure/trail.hpp"

// How the result of one test is shown on a terminal, while its run lasts and afterwards.

namespace testtape::failure {

/// What is known of the result. It refers to the evidence.
struct Account {
    std::string_view name;
    std::string verdict = "FAILED";
    std::string suite;  ///< Empty where the run has only one.
    std::optional<Ticks> duration;
    std::string_view message;
    std::string_view stack;
    std::string output;
    Frame declared;
    std::optional<Instant> run_began;
    std::string rerun;  ///< As in origin::rerun; empty if it is not known.

    [[nodiscard]] Trail trail(const Checkout& checkout) const {
        return trail_of(name, stack, declared, checkout);
    }

    /// The command that runs this test alone; empty if it is not known.
    [[nodiscard]] std::string command() const;
};

struct Look {
    bool whole = false;  ///< With each frame and the stack, and nothing shortened.
    bool colour = false;
};

/// The verdict and the name, on one line.
std::string heading_of(const Account& account, Look look);

/// The heading, the message, the user's frames with their source, the output and the command.
std::string as_text(const Account& account, const Checkout& checkout, Look look);

/// A framework's text in its own layout, moved to a margin. Past `most_lines` it says how many are left out.
std::string laid_out(std::string_view text, std::size_t margin, std::size_t most_lines);

}  // namespace testtape::failure
