#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analyzers/history/digest.hpp"
#include "live/fleet/server.hpp"

namespace testtape::fleet {

/// Sends runs to a server, in batches. A run counts there once it has its row in `runs`, and that is sent
/// when the server is seen to hold all its results. So a push may end anywhere, be repeated, or race another.
class Push {
public:
    struct Tally {
        std::size_t runs = 0;  ///< That were new, with their results and findings.
        std::size_t results = 0;
        std::size_t findings = 0;
        std::size_t known_runs = 0;  ///< That the server had.
    };

    /// `server` must outlive this. Its tables are made at the first request, if they are missing.
    explicit Push(Server& server) : server_(&server) {}

    /// Those of the runs that the server lacks. The others count as known, and need not be added.
    std::set<std::int64_t> missing_of(std::span<const std::int64_t> fingerprints);

    /// A run that was given before is passed over.
    void add(const RunDigest& digest, const Diagnosis& diagnosis, const std::string& file);

    /// Sends what is left.
    Tally finish();

private:
    /// A run as rows of the tables.
    struct Parcel {
        std::int64_t run = 0;
        std::int64_t started = 0;
        std::string head;                  ///< Its row of `runs`, up to the time of the push.
        std::vector<std::string> results;  ///< In the order of their names.
        std::vector<std::string> findings;
        std::size_t finding_count = 0;
    };

    void send_batch();
    std::map<std::int64_t, std::size_t> results_held();
    std::int64_t next_push_time();

    Server* server_;
    bool has_tables_ = false;
    std::vector<Parcel> batch_;
    std::size_t batch_bytes_ = 0;
    std::set<std::int64_t> seen_;
    std::int64_t pushed_ = 0;
    Tally tally_;
};

}  // namespace testtape::fleet
