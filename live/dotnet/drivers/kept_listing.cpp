#include "live/dotnet/drivers/kept_listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/drivers/drivers.hpp"
#include "live/os/file_writing.hpp"
#include "live/snapshot.hpp"
#include "recorder/vstest/run_settings.hpp"

namespace testtape {
namespace {

/// Of the whole assembly, whatever the filter. A dump has single quotes, and a result file double ones.
std::string_view count_of_cases(std::string_view xml, const std::string& quote) {
    const std::string_view suite = after(xml, "<test-suite type=" + quote + "Assembly");
    return before(after(suite, "testcasecount=" + quote), quote);
}

}  // namespace

KeptListing::KeptListing(const StagedAssembly& assembly, const run::Order& order) : assembly_(assembly.path) {
    const dotnet::Launch& launch = assembly.launch;
    vstest::RunSettings settings(launch.settings_file);
    settings.apply(launch.settings);
    if (assembly.framework != "nunit" || !order.will_run || order.traces || settings.get("NUnit.PreFilter"))
        return;
    const std::filesystem::path state = std::filesystem::absolute(order.state).lexically_normal();
    const auto may_be_data = [&](const std::filesystem::path& file) { return !lies_in(file, state); };
    if (Snapshot data; data.add_tree(repository_around(launch.user_folder), may_be_data)) {
        keepsake_.emplace(state, "listings", launch.assembly.string(),
                          fmt::format("{} {} {} {} {} {} {}", assembly.generation->hash(), assembly_.string(),
                                      launch.testing_platform, settings.xml(), launch.variables,
                                      launch.options.words(), data.stamps));
    }
}

std::optional<Ticks> KeptListing::replay(dotnet::Harness::Listing& listing) {
    if (!keepsake_) return std::nullopt;
    bytes_ = keepsake_->take().value_or("");
    if (bytes_.empty()) return std::nullopt;
    verbose("the tests of {} are those that the last run has listed", assembly_.filename().string());
    keepsake_->drop();
    is_replayed_ = true;
    std::string_view rest = bytes_;
    const Ticks cost(parse_integer(take_line(rest)).value_or(0));
    listing.notices.push_back({Severity::note, std::string(take_line(rest))});
    const std::filesystem::path dump = dotnet::Dump::file_of(assembly_, dotnet::Dump::Kind::discovery);
    std::filesystem::create_directories(dump.parent_path());
    write_atomically(dump, rest);
    return cost;
}

void KeptListing::note(const dotnet::Harness::Listing& listing, Ticks cost) {
    constexpr std::uintmax_t largest = 40'000'000;
    const std::filesystem::path dump = dotnet::Dump::file_of(assembly_, dotnet::Dump::Kind::discovery);
    const auto is_of_nunit = [](const vstest::TestCase& test) { return test.executor == "nunit"; };
    std::error_code ignored;
    if (!keepsake_ || !listing.complaint().empty() || !std::ranges::all_of(listing.tests, is_of_nunit) ||
        std::filesystem::file_size(dump, ignored) > largest)
        return;
    const std::vector<std::string> said = listing.said(Severity::note);
    bytes_ = fmt::format("{}\n{}\n{}", cost.count(), said.empty() ? "" : before(said.front(), "\n"),
                         contents_of(dump));
}

bool KeptListing::confirm(const std::filesystem::path& results, bool has_all_results) {
    if (!keepsake_ || bytes_.empty()) return true;
    const std::string xml = contents_if_any(results / assembly_.filename().replace_extension(".xml"));
    const bool counts_agree = count_of_cases(xml, "\"") == count_of_cases(bytes_, "'");
    const bool holds = has_all_results && !xml.empty() && counts_agree;
    if (const bool is_first = !is_judged_.exchange(true); holds && is_first) keepsake_->keep(bytes_);
    if (!holds) keepsake_->drop();
    return !is_replayed_ || xml.empty() || counts_agree;
}

}  // namespace testtape
