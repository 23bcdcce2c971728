#include "analyzers/failure/checkout.hpp"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "engine/support/files.hpp"
#include "engine/support/paths.hpp"
#include "engine/support/slices.hpp"

namespace testtape::failure {

namespace fs = std::filesystem;

fs::path repository_of(fs::path folder) {
    for (std::error_code ignored; !fs::exists(folder / ".git", ignored); folder = folder.parent_path()) {
        if (!folder.has_relative_path()) return {};
    }
    return folder;
}

Checkout Checkout::here() {
    Checkout checkout;
    std::error_code ignored;
    checkout.start_ = fs::current_path(ignored);
    checkout.root_ = repository_of(checkout.start_);
    if (checkout.root_.empty()) checkout.root_ = checkout.start_;
    return checkout;
}

Checkout Checkout::below(const fs::path& root, bool believed) {
    Checkout checkout;
    checkout.root_ = checkout.start_ = root;
    checkout.bounded_ = true;
    checkout.believed_ = believed;
    return checkout;
}

const std::string& Checkout::find(const std::string& file, std::string_view near) const {
    const fs::path path = fs::path(replaced(file, "\\", "/")).lexically_normal();
    if (path.is_absolute()) near = {};
    const auto [entry, is_new] = found_.try_emplace(file + '\n' + std::string(near));
    if (is_new && !root_.empty()) entry->second = search(path, near);
    return entry->second;
}

std::string Checkout::search(const fs::path& file, std::string_view near) const {
    std::error_code ignored;
    if (believed_ && file.is_absolute() && lies_in(file, root_)) return name_of(file);
    std::vector<fs::path> places;
    for (fs::path folder = near; folder.has_relative_path(); folder = folder.parent_path())
        places.push_back(fs::absolute(folder.parent_path() / file, ignored));
    places.push_back(fs::absolute(file, ignored));
    // A copy of a project may have build products that name the original, which is still there.
    const bool is_there = fs::exists(places.back(), ignored);
    const std::string whole = file.relative_path().generic_string();
    for (std::string_view end = whole; !end.empty() && (!is_there || contains(end, "/"));
         end = after(end, "/"))
        places.push_back(root_ / end);
    const auto outside =
        std::ranges::stable_partition(places, [&](const fs::path& place) { return lies_in(place, root_); });
    if (bounded_) places.erase(outside.begin(), outside.end());
    const auto found = std::ranges::find_if(
        places, [&](const fs::path& place) { return fs::is_regular_file(place, ignored); });
    return found != places.end() ? name_of(*found) : "";
}

std::string Checkout::name_of(const fs::path& file) const {
    const fs::path whole = file.lexically_normal();
    const auto inside = path_within(whole, root_);
    return (inside ? (root_ / *inside).lexically_normal().lexically_relative(start_) : whole)
        .generic_string();
}

std::string Checkout::source_of(const Frame& frame, std::optional<Instant> run) const {
    constexpr std::uintmax_t largest = 16U << 20U;
    const fs::path file = start_ / frame.file;
    std::error_code error;
    if (root_.empty() || frame.line == 0 || fs::file_size(file, error) > largest) return {};
    const auto age = fs::file_time_type::clock::now() - fs::last_write_time(file, error);
    if (run && age < std::chrono::system_clock::now() - *run) return {};
    const std::string text = contents_if_any(file);
    std::string_view rest = without_byte_order_mark(text);
    for (std::uint32_t line = 1; line < frame.line && !rest.empty(); ++line) take_line(rest);
    return std::string(trim(take_line(rest)));
}

}  // namespace testtape::failure
