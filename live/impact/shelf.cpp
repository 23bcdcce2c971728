#include "live/impact/shelf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/contracts/catalog.hpp"
#include "engine/contracts/error.hpp"
#include "live/history/inputs.hpp"
#include "live/history/store.hpp"
#include "live/os/disk.hpp"
#include "recorder/intake.hpp"
#include "schemas/impact.hpp"

namespace testtape::impact {
namespace {

class MapCollector final : public Catalog {
public:
    /// Ends the reading of a tape that has shown that it has no map.
    class HasNone : public std::exception {};

    MapCollector(std::vector<Payload>& found, bool reads_all) : found_(&found), goes_on_(reads_all) {}

    void append(const Event& event) override {
        if (const auto* fact = std::get_if<Fact>(&event.body)) goes_on_ |= fact->name == maps_fact;
        if (!goes_on_ && std::holds_alternative<TestFound>(event.body)) throw HasNone();
        const auto* kept = std::get_if<Opaque>(&event.body);
        if (kept != nullptr && kept->payload.type == map_payload) found_->push_back(kept->payload);
    }

private:
    std::vector<Payload>* found_;
    bool goes_on_;
};

}  // namespace

Shelf::Shelf(const Readers& readers, const std::filesystem::path& state, std::vector<std::string> inputs)
    : readers_(readers), is_given_(!inputs.empty()), unread_(std::move(inputs)) {
    if (is_given_) return;
    std::vector<std::pair<std::filesystem::file_time_type, std::string>> tapes;
    for (const auto& [name, stamp] : stamps_below(tapes_folder(state))) {
        std::error_code ignored;
        const std::filesystem::path file = tapes_folder(state) / name;
        if (name.ends_with(".tape")) tapes.emplace_back(os::last_write_time(file, ignored), file.string());
    }
    std::ranges::sort(tapes);
    for (auto& [time, file] : tapes) unread_.push_back(std::move(file));
}

void Shelf::read_next() {
    std::vector<Payload> maps;
    try {
        MapCollector collector(maps, is_given_);
        Intake intake(readers_.formats(), collector);
        intake.read(unread_.back());
        intake.finish();
        if (!intake.unreadable().empty()) throw Error(intake.unreadable().front());
        for (const SkippedFile& file : intake.skipped()) {
            if (file.name.ends_with(".tape")) throw Error(fmt::format("{}: {}", file.name, file.reason));
        }
        std::ranges::move(maps, std::back_inserter(found_));
        unread_.pop_back();
    } catch (const MapCollector::HasNone&) {
        unread_.pop_back();
    } catch (const Error& error) {
        damage_ = error.what();
        unread_.clear();
    }
}

std::vector<Map> Shelf::maps_of(const std::string& suite) {
    constexpr std::size_t most_merged = 64;
    const auto of_suite = [&] {
        std::vector<const Payload*> maps;
        for (const Payload& payload : found_) {
            if (Map::suite_of(payload) == suite) maps.push_back(&payload);
        }
        std::ranges::stable_sort(maps, std::greater(),
                                 [](const Payload* each) { return Map::time_of(*each); });
        return maps;
    };
    std::vector<Map> maps;
    for (std::size_t wanted = is_given_ ? most_merged : 1; maps.size() < wanted;) {
        while (!unread_.empty() && (is_given_ || of_suite().size() == maps.size())) read_next();
        const std::vector<const Payload*> all = of_suite();
        if (!damage_.empty() && (is_given_ || all.size() == maps.size()))
            throw Error("a tape that may hold the map cannot be read: " + damage_);
        if (all.size() == maps.size()) break;
        try {
            wanted = std::max(wanted, maps.emplace_back(Map::of(*all[maps.size()])).shards);
        } catch (const Error& error) {
            throw Error(fmt::format("the map cannot be used: {}", error.what()));
        }
    }
    if (!maps.empty()) return maps;
    throw Error(found_.empty() ? "there is no map yet"
                               : fmt::format("the tapes have a map of {}, and none of this suite",
                                             Map::suite_of(found_.front())));
}

}  // namespace testtape::impact
