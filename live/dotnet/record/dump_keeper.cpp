#include "live/dotnet/record/dump_keeper.hpp"

#include <algorithm>
#include <condition_variable>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "live/os/disk.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

constexpr TimeLimit usual_period{20};
constexpr std::chrono::microseconds urgent_period{250};
constexpr TimeLimit rest_time{600};

/// From 6.2 the adapter adds to a dump by writing it again, with more before the closing tag.
bool are_of_one_run(const DumpText& a, const DumpText& b) {
    constexpr std::size_t closing_tag = std::string_view("\n</NUnitXml>").size();
    const std::size_t shorter = std::min(a.size(), b.size());
    return a.agrees_with(b, shorter - std::min(shorter, closing_tag));
}

/// Adapter 6.2.0 wipes the dump of a run of test cases, just after it has written this entry.
bool may_be_wiped_with_more(const DumpText& text) {
    constexpr std::size_t near = 4096;
    const std::string end = text.tail(near);
    const bool is_from_before_6_2 = contains(end, "</NUnitTestEvent>") && !contains(end, "<EngineLog>");
    return contains(text.head(near), "<RunningBy>TestCases") && !is_from_before_6_2 &&
           !contains(end, "<TestOutputCompleted>") && !contains(end, "<ExecutionResult>");
}

}  // namespace

std::optional<DumpKeeper::Version> DumpKeeper::Watched::version() const {
    std::error_code error;
    Version found{.time = os::last_write_time(file, error)};
    if (!error) found.size = fs::file_size(file, error);
    return error ? std::nullopt : std::optional(found);
}

void DumpKeeper::Watched::look() try {
    const auto found = version();
    if (!found || found == seen) return;
    seen = found;
    written = true;
    keep(DumpText::of(file));
} catch (const Error&) {
    seen.reset();  // It has just been deleted.
}

void DumpKeeper::Watched::keep(DumpText text) {
    constexpr std::string_view declaration = "<?xml";
    if (text.size() == 0) return;
    if (!runs.empty() && text.head(declaration.size()) != declaration) {
        in_danger = false;  // The wipe.
        return;
    }
    if (runs.empty() || !are_of_one_run(runs.back(), text)) runs.emplace_back();
    if (text.size() <= runs.back().size()) return;
    in_danger = may_be_wiped_with_more(text);
    runs.back() = std::move(text);
    rests.emplace(rest_time);
}

void DumpKeeper::Watched::put_back() const try {
    std::error_code ignored;
    if (stale) {
        stale->write_to(file);
        os::last_write_time(file, stale_time, ignored);
        return;
    }
    fs::remove(file, ignored);
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): this run's dump stays, as it would without us
}

DumpKeeper::~DumpKeeper() { stop(); }

void DumpKeeper::watch(const fs::path& assembly, std::optional<FileTime> stale) {
    const std::lock_guard lock(mutex_);
    if (shared_.contains(assembly) || watched_.contains(assembly)) return;
    Watched& dump = watched_[assembly];
    dump.file = Dump::file_of(assembly, Dump::Kind::execution);
    if (const DumpClaim claim(assembly, *workspace_); !claim.take()) {
        claim.spoil();
        shared_.insert(assembly);
    } else if (!is_left(assembly)) {
        claim.hide();
    }
    if (const auto found = dump.version(); found && !shared_.contains(assembly)) {
        const bool is_ahead = found->time > FileTime::clock::now() + std::chrono::seconds(1);
        if (stale ? found->time == *stale : found->time < start_ || is_ahead) {
            dump.seen = found;
            dump.stale = DumpText::of(dump.file);
            dump.stale_time = found->time;
        }
    }
    if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { poll(stop); });
}

void DumpKeeper::leave(const fs::path& assembly) { left_.push_back(assembly); }

void DumpKeeper::forgo(const fs::path& assembly) { shared_.insert(assembly); }

bool DumpKeeper::is_left(const fs::path& assembly) const {
    return std::ranges::any_of(left_, [&](const fs::path& left) { return left.empty() || left == assembly; });
}

std::vector<Dump> DumpKeeper::at_rest() {
    std::vector<Dump> dumps;
    const std::lock_guard lock(mutex_);
    for (auto& [assembly, dump] : watched_) {
        if (!dump.rests || !dump.rests->passed()) continue;
        dump.rests.reset();
        if (shared_.contains(assembly) || !DumpClaim(assembly, *workspace_).is_whole()) continue;
        dumps.push_back(Dump::captured(assembly, dump.runs.back()));
    }
    return dumps;
}

std::vector<Dump> DumpKeeper::finish() {
    stop();
    std::vector<Dump> dumps;
    for (auto& [assembly, dump] : watched_) {
        if (shared_.contains(assembly)) continue;
        for (DumpText& text : dump.runs) dumps.push_back(Dump::captured(assembly, std::move(text)));
    }
    return dumps;
}

void DumpKeeper::poll(const std::stop_token& stop) {
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex_);
    for (Deadline all(usual_period); !stop.stop_requested();) {
        const bool at_all = all.passed();
        if (at_all) all = Deadline(usual_period);
        bool urgent = false;
        for (auto& [assembly, dump] : watched_) {
            if (at_all || dump.in_danger) dump.look();
            urgent = urgent || dump.in_danger;
        }
        stopped.wait_for(lock, stop, urgent ? urgent_period : usual_period, [] { return false; });
    }
}

void DumpKeeper::stop() {
    if (!thread_.joinable()) return;
    thread_.request_stop();
    thread_.join();
    for (auto& [assembly, dump] : watched_) {
        dump.look();
        if (dump.written && !is_left(assembly)) dump.put_back();
        const DumpClaim claim(assembly, *workspace_);
        if (!claim.is_whole()) shared_.insert(assembly);
        claim.release();
    }
}

}  // namespace testtape::dotnet
