#pragma once

#include <optional>
#include <string>

#include "analyzers/model.hpp"
#include "cli/inputs.hpp"

namespace testtape::cli {

/// The inputs and the flags of a command that puts a question to a model.
class QuestionFlags {
public:
    /// `--filter` and `--select-from` are left out for a command that has a filter of its own.
    void declare(Arguments& arguments, bool with_request);

    Inputs& inputs() { return inputs_; }
    [[nodiscard]] const Inputs& inputs() const { return inputs_; }

    // Each throws Error for a file that cannot be used.
    [[nodiscard]] Question without_inputs() const;
    Question read();
    Question read(Analysis& analysis);

private:
    Inputs inputs_;
    Question question_;
    std::optional<std::string> settings_;
    std::optional<std::string> select_from_;
};

}  // namespace testtape::cli
