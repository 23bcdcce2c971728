#include "live/history/latest.hpp"

#include <fmt/format.h>

#include <functional>
#include <set>
#include <utility>

#include "analyzers/failure/checkout.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "live/history/store.hpp"
#include "live/os/disk.hpp"

namespace testtape {

namespace fs = std::filesystem;

fs::path state_to_read(const std::string& named) {
    fs::path state = state_folder(named);
    std::error_code ignored;
    if (!named.empty() || fs::exists(tapes_folder(state), ignored)) return state;
    const fs::path top = failure::repository_of(state.parent_path());
    for (fs::path folder = state.parent_path(); !top.empty() && folder != top;) {
        folder = folder.parent_path();
        if (fs::exists(tapes_folder(folder / state.filename()), ignored)) return folder / state.filename();
    }
    return state;
}

std::vector<std::string> latest_tapes(std::size_t most, const std::string& named_state) {
    const fs::path here = fs::current_path();
    std::vector<fs::path> folders = {tapes_folder(state_to_read(named_state))};
    if (named_state.empty()) folders.push_back(here);
    std::set<std::pair<fs::file_time_type, fs::path>, std::greater<>> by_time;
    std::error_code ignored;
    for (const fs::path& folder : folders) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
            const bool is_draft = entry.path().filename().string().starts_with('.');
            if (entry.path().extension() == ".tape" && !is_draft && entry.is_regular_file(ignored))
                by_time.emplace(os::last_write_time(entry.path(), ignored),
                                entry.path().lexically_proximate(here));
        }
    }
    std::vector<std::string> tapes;
    for (const auto& [time, tape] : by_time) {
        if (tapes.size() == most) break;
        const bool is_copy = !tapes.empty() &&
                             fs::file_size(tape, ignored) == fs::file_size(tapes.back(), ignored) &&
                             contents_if_any(tape) == contents_if_any(tapes.back());
        if (!is_copy) tapes.push_back(tape.string());
    }
    if (tapes.empty()) {
        throw Error(fmt::format(
            "there is no tape in {} yet. Make one with testtape run or testtape record, or name an INPUT",
            named_state.empty() ? "this folder" : folders.front().string()));
    }
    return tapes;
}

}  // namespace testtape
