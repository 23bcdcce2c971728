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

failure::Checkout checkout_of_job() {
    const std::string workspace = environment("GITHUB_WORKSPACE");
    return failure::Checkout::below((std::filesystem::current_path() / workspace).lexically_normal(),
                                    !workspace.empty());
}

/// Other commands of the step may have written to the file, and a failure leaves their part as it was.
void append_summary(const exports::Results& results, const std::filesystem::path& path) {
    std::error_code no_size;
    const std::uintmax_t size = std::filesystem::file_size(path, no_size);
    const std::size_t used = no_size ? 0 : size;
    const std::string summary = exports::as_job_summary(
        results, checkout_of_job(), exports::largest_summary - std::min(used, exports::largest_summary));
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
    write(exports::as_annotations(results, checkout_of_job()));
    const std::filesystem::path summary = environment("GITHUB_STEP_SUMMARY");
    if (summary.empty()) return tell("no job summary was written, since GITHUB_STEP_SUMMARY is not set");
    append_summary(results, summary);
}

}  // namespace testtape::cli
