#include "cli/github_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "analyzers/export/github.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "live/os/system.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

/// Finds the files that stacks name in the checkout.
class Checkout {
public:
    exports::Location operator()(std::span<const exports::Location> locations) {
        for (const auto find : {&Checkout::as_named, &Checkout::by_its_end}) {
            for (const auto& [file, line] : locations) {
                found_ = (this->*find)(std::filesystem::path(replaced(file, "\\", "/")).lexically_normal());
                if (!found_.empty()) return {found_, line};
            }
        }
        return {};
    }

private:
    /// An absolute path below the root is believed, as a job may have the tape and no checkout.
    [[nodiscard]] std::string as_named(const std::filesystem::path& file) const {
        const auto inside = std::filesystem::absolute(file).lexically_normal().lexically_relative(root_);
        if (inside.empty() || *inside.begin() == "..") return "";
        return (file.is_absolute() && given_root_) || holds(inside) ? inside.generic_string() : "";
    }

    /// The tests were built in another place: in a container, on another machine, or with mapped paths.
    [[nodiscard]] std::string by_its_end(const std::filesystem::path& file) const {
        const std::string whole = '/' + file.relative_path().generic_string();
        for (std::size_t slash = 0; slash != npos; slash = whole.find('/', slash + 1)) {
            if (std::string end = whole.substr(slash + 1); !end.starts_with("../") && holds(end)) return end;
        }
        return "";
    }

    [[nodiscard]] bool holds(const std::filesystem::path& file) const {
        std::error_code ignored;
        return std::filesystem::is_regular_file(root_ / file, ignored);
    }

    bool given_root_ = !environment("GITHUB_WORKSPACE").empty();
    std::filesystem::path root_ =
        (std::filesystem::current_path() / environment("GITHUB_WORKSPACE")).lexically_normal();
    std::string found_;
};

/// Other commands of the step may have written to the file, and a failure leaves their part as it was.
void append_summary(const exports::Results& results, const std::filesystem::path& path) {
    std::error_code no_size;
    const std::uintmax_t size = std::filesystem::file_size(path, no_size);
    const std::size_t used = no_size ? 0 : size;
    const std::string summary = exports::as_job_summary(
        results, Checkout(), exports::largest_summary - std::min(used, exports::largest_summary));
    if (summary.empty())
        return tell(path.string() + ": no summary was added, since it is as large as GitHub allows");
    File file(std::fopen(path.string().c_str(), "ab"));
    if (file && std::fwrite(summary.data(), 1, summary.size(), file.get()) == summary.size() &&
        std::fflush(file.get()) == 0)
        return;
    const std::string reason = std::generic_category().message(errno);
    file.reset();
    std::filesystem::resize_file(path, used, no_size);
    throw Error(fmt::format("{}: cannot be written: {}", path.string(), reason));
}

}  // namespace

void write_for_github(const exports::Results& results, const Write& write) {
    allow_annotations();
    write(exports::as_annotations(results, Checkout()));
    const std::filesystem::path summary = environment("GITHUB_STEP_SUMMARY");
    if (summary.empty()) return tell("no job summary was written, since GITHUB_STEP_SUMMARY is not set");
    append_summary(results, summary);
}

}  // namespace testtape::cli
