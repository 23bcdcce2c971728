#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/run/driver.hpp"
#include "engine/support/text.hpp"
#include "live/python/host.hpp"

namespace testtape::python {

/// Turns what one host says of its tests, and how it ends, into its report.
class Batch {
public:
    /// `ids` has that of each item of the suite. `report` must outlive it.
    Batch(std::span<const std::string> ids, const run::Assignment& work, const run::Report& report);

    /// A test on each line.
    [[nodiscard]] const std::string& ids() const { return ids_; }

    void take(const Start& start);
    void take(Verdict& verdict);
    void take(Failure& failure);
    void take(const NotFound& missing);
    void take(End& end) { end_ = std::move(end); }
    void take(Damage& damage) { (*report_)(run::Said{Severity::warning, std::move(damage.text)}); }

    run::Ended end(const HostEnd& host);

    /// A test has failed, or an error has been told.
    [[nodiscard]] bool has_failure() const { return has_failure_; }

    [[nodiscard]] bool has_begun() const { return has_begun_; }

    /// Gives each test that has no result one that says why it did not run.
    void give_up_the_rest(const std::string& reason);

private:
    /// The items of one id. A host tells them apart only by their order.
    struct Namesakes {
        std::vector<std::size_t> items;
        std::size_t settled = 0;

        /// A plugin may run a test more than once, as xdist does with `--dist each`.
        [[nodiscard]] std::size_t next() const { return items[std::min(settled, items.size() - 1)]; }
    };

    void tell_error(std::string text);

    const run::Report* report_;
    bool native_;
    bool repeat_;
    std::string ids_;
    TextMap<Namesakes> tests_;
    std::set<std::string> running_;
    bool has_begun_ = false;
    bool has_failure_ = false;
    std::optional<End> end_;
};

}  // namespace testtape::python
