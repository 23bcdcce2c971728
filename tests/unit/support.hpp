#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzers/analysis.hpp"
#include "engine/contracts/catalog.hpp"

namespace testtape::testing {

/// Keeps every event.
class Recording final : public Catalog {
public:
    void append(const Event& event) override { events.push_back(event); }

    template <class Body>
    [[nodiscard]] std::vector<Body> all() const {
        std::vector<Body> bodies;
        for (const Event& event : events) {
            if (const auto* body = std::get_if<Body>(&event.body)) bodies.push_back(*body);
        }
        return bodies;
    }

    std::vector<Event> events;
};

/// The execution dump of a run in corpora/runs, such as `6.3.1/B-limit`.
std::string corpus_dump(std::string_view run);

/// Reads bytes as a user's file would be read.
void read_into(EventSink& sink, std::string_view bytes);

Report report_on(std::string_view bytes);

}  // namespace testtape::testing
