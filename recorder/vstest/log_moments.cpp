#include "recorder/vstest/log_moments.hpp"

#include <algorithm>
#include <string>

#include "schemas/platform.hpp"

namespace testtape::vstest {
namespace {

std::optional<std::string_view> name_in(const Record& record, std::string_view opening,
                                        std::string_view closing) {
    const auto rest = record.after(opening);
    if (!rest || !rest->ends_with(closing)) return std::nullopt;
    return rest->substr(0, rest->size() - closing.size());
}

}  // namespace

bool Moments::take(const Record& record, Exchange& exchange) {
    if (const auto started = name_in(record, "TestExecutionRecorder.RecordStart: Starting test: ", ".")) {
        exchange.state(TestStarted{{.full_name = std::string(*started)}});
    } else if (const auto ended =
                   name_in(record, "TestExecutionRecorder.RecordEnd: test: ", " execution completed.")) {
        note(*ended, record.stamp, &Tally::ends);
    } else if (const auto received =
                   name_in(record, "TestExecutionRecorder.RecordResult: Received result for test: ", ".")) {
        note(*received, record.stamp, &Tally::results);
    } else {
        return false;
    }
    return true;
}

void Moments::sent(std::string_view name) {
    const auto found = tallies_.find(name);
    if (found == tallies_.end()) return;
    Tally& tally = found->second;
    tally.sent = std::min(tally.sent + 1, tally.stamps.size());
}

void Moments::state_unsent(Exchange& exchange) const {
    std::vector<std::pair<Stamp, std::string_view>> lost;
    for (const auto& [name, tally] : tallies_) {
        for (std::size_t i = tally.sent; i < tally.stamps.size(); ++i)
            lost.emplace_back(tally.stamps[i], name);
    }
    std::ranges::sort(lost, {}, [](const auto& one) { return one.first.line; });
    for (const auto& [stamp, name] : lost) {
        exchange.state(
            TestFinished{{.full_name = std::string(name)}, {.label = std::string(platform::unsent_label)}},
            stamp);
    }
}

void Moments::note(std::string_view name, const Stamp& stamp, std::size_t Tally::* count) {
    auto found = tallies_.find(name);
    if (found == tallies_.end()) found = tallies_.emplace(name, Tally{}).first;
    if (Tally& tally = found->second; ++(tally.*count) > tally.stamps.size()) tally.stamps.push_back(stamp);
}

}  // namespace testtape::vstest
