#include "live/fleet/push.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <string_view>
#include <utility>

#include "engine/support/time.hpp"

namespace testtape::fleet {
namespace {

constexpr std::size_t bytes_in_a_request = std::size_t{4} << 20U;
/// Their ids are listed in a query, whose size the server limits to 256 KiB.
constexpr std::size_t runs_in_a_request = 2000;

// The format RowBinary. Text is any bytes after their length, and a row that is cut short is an error, where
// a format of lines would store what had arrived.
void put(std::string& row, bool value) { row += static_cast<char>(value); }

void put(std::string& row, std::int64_t value) {
    for (unsigned shift = 0; shift < 64; shift += 8)
        row += static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
}

void put(std::string& row, std::string_view text) {
    std::size_t size = text.size();
    for (; size >= 0x80U; size >>= 7U) row += static_cast<char>(size | 0x80U);
    row += static_cast<char>(size);
    row += text;
}

void put(std::string& row, std::optional<Ticks> duration) {
    put(row, !duration);
    if (duration) put(row, duration->count());
}

std::string row_of(const auto&... values) {
    std::string row;
    (put(row, values), ...);
    return row;
}

/// Rows for one table, sent in requests of a bounded size.
class Insertion {
public:
    Insertion(Server& server, std::string_view into) : server_(&server), into_(into) {}

    void add(std::string_view row) {
        if (rows_.size() + row.size() > bytes_in_a_request) send();
        rows_ += row;
    }

    void send() {
        if (!rows_.empty()) server_->insert(into_, rows_);
        rows_.clear();
    }

private:
    Server* server_;
    std::string_view into_;
    std::string rows_;
};

}  // namespace

std::set<std::int64_t> Push::missing_of(std::span<const std::int64_t> fingerprints) {
    if (!std::exchange(has_tables_, true)) server_->create_tables();
    std::set<std::int64_t> missing(fingerprints.begin(), fingerprints.end());
    while (!fingerprints.empty()) {
        const auto some = fingerprints.first(std::min(fingerprints.size(), runs_in_a_request));
        fingerprints = fingerprints.subspan(some.size());
        Answer known = server_->select(
            fmt::format("SELECT run FROM `$db`.runs WHERE run IN ({})", fmt::join(some, ",")));
        while (known.next()) {
            tally_.known_runs += missing.erase(known.integer(0));
            seen_.insert(known.integer(0));
        }
    }
    return missing;
}

void Push::add(const RunDigest& digest, const Diagnosis& diagnosis, const std::string& file) {
    const std::int64_t run = digest.fingerprint();
    if (!seen_.insert(run).second) return;
    const std::int64_t started = digest.started.value_or(Instant()).time_since_epoch().count();
    Parcel& parcel = batch_.emplace_back(
        Parcel{.run = run,
               .started = started,
               .head = row_of(started, run, digest.suite, digest.variant, digest.generation,
                              digest.started ? format_instant(*digest.started) : std::string(), file,
                              diagnosis.run.complete, static_cast<std::int64_t>(digest.results.size())),
               .finding_count = diagnosis.findings.size()});
    parcel.results.reserve(digest.results.size());
    for (const auto& [name, tally] : digest.results) {
        parcel.results.push_back(row_of(started, run, name, tally.cases, tally.failures, tally.duration,
                                        digest.flaky.contains(name)));
        batch_bytes_ += parcel.results.back().size();
    }
    for (const Finding& finding : diagnosis.findings) {
        std::set<std::string_view> tests(finding.tests.begin(), finding.tests.end());
        if (tests.empty()) tests.emplace();
        for (const std::string_view test : tests) {
            parcel.findings.push_back(row_of(started, run, finding.code, name_of(finding.severity), test));
            batch_bytes_ += parcel.findings.back().size();
        }
    }
    if (batch_bytes_ >= 2 * bytes_in_a_request || batch_.size() == runs_in_a_request) send_batch();
}

Push::Tally Push::finish() {
    send_batch();
    return tally_;
}

void Push::send_batch() {
    std::vector<std::int64_t> ids(batch_.size());
    std::ranges::transform(batch_, ids.begin(), &Parcel::run);
    const auto missing = missing_of(ids);
    std::erase_if(batch_, [&](const Parcel& parcel) { return !missing.contains(parcel.run); });
    batch_bytes_ = 0;
    if (batch_.empty()) return;

    // Every push sends the findings of a run and then its results, in one order. So what an earlier one has
    // left is a beginning of them.
    auto held = results_held();
    Insertion findings(*server_, "findings (started, run, code, severity, test)");
    for (const Parcel& parcel : batch_) {
        if (held[parcel.run] > 0) continue;
        for (const std::string& row : parcel.findings) findings.add(row);
    }
    findings.send();
    Insertion results(*server_, "results (started, run, test, cases, failures, ticks, retried)");
    for (const Parcel& parcel : batch_) {
        for (std::size_t i = held[parcel.run]; i < parcel.results.size(); ++i) results.add(parcel.results[i]);
    }
    results.send();

    held = results_held();
    Insertion runs(*server_,
                   "runs (started, run, suite, variant, generation, time, file, complete, tests, pushed)");
    for (const Parcel& parcel : batch_) {
        if (held[parcel.run] != parcel.results.size()) {
            server_->fail(
                fmt::format("it shows {} of the {} results of run {}, which is not counted. Push again",
                            held[parcel.run], parcel.results.size(), parcel.run));
        }
        runs.add(parcel.head + row_of(next_push_time()));
        ++tally_.runs;
        tally_.results += parcel.results.size();
        tally_.findings += parcel.finding_count;
    }
    runs.send();
    batch_.clear();
}

std::map<std::int64_t, std::size_t> Push::results_held() {
    std::set<std::int64_t> times;
    std::set<std::int64_t> ids;
    for (const Parcel& parcel : batch_) {
        times.insert(parcel.started);
        ids.insert(parcel.run);
    }
    Answer counts = server_->select(fmt::format(
        "SELECT run, uniqExact(test) FROM `$db`.results WHERE started IN ({}) AND run IN ({}) GROUP BY run",
        fmt::join(times, ","), fmt::join(ids, ",")));
    std::map<std::int64_t, std::size_t> held;
    while (counts.next()) held[counts.integer(0)] = static_cast<std::size_t>(counts.integer(1));
    return held;
}

/// It orders the runs that their own times do not, as the order of reading does in the index.
std::int64_t Push::next_push_time() {
    const auto now = std::chrono::floor<Ticks>(std::chrono::system_clock::now().time_since_epoch());
    return pushed_ = std::max(pushed_ + 1, now.count());
}

}  // namespace testtape::fleet
