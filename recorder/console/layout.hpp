#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "recorder/console/lines.hpp"

namespace testtape::console {

/// What happened to a text as a whole, on its way from the console. It is learnt from the first block of
/// lines that shows it, and holds for the later ones.
class Layout {
public:
    /// Takes off a prefix of unknown form that most lines have, if a run's first or last line stands behind
    /// it. Joins the lines that a terminal broke at its width, if that shows more of a run.
    void restore(std::vector<Line>& lines);

    /// From here on, a run behind a new prefix is the output of a test.
    void note_run() { has_run_ = true; }

    [[nodiscard]] bool has_prefix() const { return !prefix_.empty(); }

private:
    void strip_prefix(std::vector<Line>& lines);
    void unwrap(std::vector<Line>& lines);

    std::string prefix_;
    std::size_t wrapped_at_ = 0;
    bool has_run_ = false;
    bool after_blank_ = false;
};

}  // namespace testtape::console
