#pragma once

#include <string_view>
#include <vector>

namespace testtape::mtp {

struct Option {
    std::string_view name;   ///< Without its dashes. `@` for a response file, whose path is the value.
    std::string_view value;  ///< All that follows it, up to the next option.
};

/// The options of a test application, as views of the log's text, which joins the arguments with blanks and
/// does not quote them.
std::vector<Option> options_in(std::string_view arguments);

}  // namespace testtape::mtp
