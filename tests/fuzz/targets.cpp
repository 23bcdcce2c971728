#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <array>

namespace testtape::fuzz {

const Target* target_named(std::string_view name) {
    static constexpr std::array<Target, 11> all{{{"console", take_console_text},
                                                 {"dumps", take_dumps},
                                                 {"features", take_features},
                                                 {"filters", take_filter},
                                                 {"logs", take_logs},
                                                 {"maps", take_map},
                                                 {"messages", take_messages},
                                                 {"projects", take_project_file},
                                                 {"results", take_results},
                                                 {"selectors", take_selector},
                                                 {"tapes", take_tape}}};
    const auto* found = std::ranges::find(all, name, &Target::name);
    return found != all.end() ? found : nullptr;
}

}  // namespace testtape::fuzz
