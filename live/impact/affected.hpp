#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/history/history.hpp"
#include "engine/run/driver.hpp"
#include "engine/run/journal.hpp"
#include "live/impact/code.hpp"
#include "live/impact/map.hpp"
#include "live/impact/mapper.hpp"
#include "live/impact/shelf.hpp"
#include "live/run/coordinator.hpp"

namespace testtape::impact {

/// The part of a run that chooses tests by changes, and keeps the maps. A run that does not choose so only
/// learns from a map which tests are likely to fail, and what its failed tests reach.
class Affected {
public:
    /// Both must outlive it.
    Affected(const RunRequest& request, const run::Order& order) : request_(&request), order_(&order) {}

    /// Takes each suite in order, once the rest of the request has narrowed it. It leaves out what no change
    /// affects, and gives the other items their reasons.
    void add(run::Suite& suite, std::shared_ptr<const Code> code, const History& history);

    /// Gives the drivers to use in place of the suites' own, which must outlive this.
    std::vector<const run::Driver*> watching(std::vector<const run::Driver*> drivers);

    /// Before the first host, and after the last.
    void begin(run::Journal& journal) const;
    void conclude(run::Journal& journal);

private:
    struct Subject {
        run::Suite* suite;
        std::shared_ptr<const Code> code;
        Map map;
        std::string obstacle;  ///< Why no host is traced.
        bool is_described = false;
        std::optional<Mapper> mapper;
    };

    /// Gives why there is no map of the present build to go by, as a clause.
    std::string bring_up_to_date(Subject& subject);
    void choose(Subject& subject, const std::string& lack, const std::vector<bool>& failed);
    void tell_choice(const Subject& subject, const std::string& lack, std::size_t asked) const;

    const RunRequest* request_;
    const run::Order* order_;
    std::optional<Shelf> shelf_;
    std::deque<Subject> subjects_;
    bool has_left_out_ = false;
};

}  // namespace testtape::impact
