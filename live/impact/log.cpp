#include "live/impact/log.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"

namespace testtape::impact {
namespace {

constexpr std::size_t most_probes = std::size_t{1} << 22U;

std::uint32_t take_number(std::string_view& bytes) {
    const auto byte = [&](std::size_t place) {
        return std::uint32_t{static_cast<unsigned char>(bytes[place])};
    };
    const std::uint32_t number = byte(0) | byte(1) << 8U | byte(2) << 16U | byte(3) << 24U;
    bytes.remove_prefix(4);
    return number;
}

/// `take` is given the kind, the bytes and the place of each.
void each_record(std::string_view records, const auto& take) {
    for (std::string_view rest = records; rest.size() >= 8;) {
        const std::size_t place = records.size() - rest.size();
        const std::uint32_t kind = take_number(rest);
        const std::uint32_t size = take_number(rest);
        if (kind > static_cast<std::uint32_t>(RecordKind::uses))
            throw Error("it has a record of no known kind");
        if (size > rest.size()) return;
        take(static_cast<RecordKind>(kind), rest.substr(0, size), place);
        rest.remove_prefix(size);
    }
}

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

void append(Reach& to, const Hits& hits) {
    for (const Hit& hit : hits) to.push_back(hit.unit);
}

/// Gives each hit to the tests that may depend on it. docs/affected.md has the rules.
class LogReader {
public:
    LogReader(const Units& units, const FileUnits& file_units) : units_(&units), file_units_(&file_units) {}

    Traces read(const HostLog& log, const Hits& listing) && {
        each_record(log.records, [&](RecordKind kind, std::string_view bytes, std::size_t place) {
            if (place >= log.second_pass && pass_ == 0) begin_second_pass();
            take(kind, bytes);
        });
        std::string_view counts = log.counts;
        Hits last;
        for (std::uint32_t probe = 0; probe < probes_.size() && counts.size() >= 4; ++probe) {
            if (const std::uint32_t count = take_number(counts); count > 0)
                last.push_back({probes_[probe].unit, probes_[probe].probe, count});
        }
        hear(last);
        close_gap();
        if (log.second_pass != npos) add_excess(gaps_[0], gaps_[1]);
        if (!tests_.empty()) add_excess(traces_.before, listing);
        for (auto& [key, test] : tests_) {
            if (log.second_pass != npos) add_excess(test.hits[0], test.hits[1]);
            traces_.tests[key] = reach_of(test, listing);
        }
        for (const auto& [key, test] : tests_) {
            for (const std::string_view fixture : test.fixtures) {
                const auto used = traces_.tests.find(fixture);
                if (used != traces_.tests.end() && fixture != key) append(traces_.tests[key], used->second);
            }
            if (!test.fixtures.empty()) tidy(traces_.tests[key]);
        }
        pool();
        append(traces_.between, gaps_[0]);
        append(traces_.between, listing);
        for (Reach* reach : {&traces_.shared, &traces_.between}) tidy(*reach);
        return std::move(traces_);
    }

private:
    struct Traced {
        std::array<Hits, 2> hits;  ///< By pass.
        std::string_view family;
        std::set<std::string_view> fixtures;
        std::set<std::string> pools;
    };

    /// What follows the last test of one pass cannot be told from what comes before the first of the next.
    enum class Gap : std::uint8_t { first, after_test, in_set_up, between_passes };

    void take(RecordKind kind, std::string_view bytes) {
        using enum RecordKind;
        if (kind == part) return take_part(bytes);
        if (kind == hits) return hear(hits_in(bytes));
        if (kind == shared_hits) return append(traces_.shared, hits_in(bytes));
        if (kind == file) return take_file(bytes);
        if (kind == begin) return begin_test(before(bytes, "\t"), after(bytes, "\t"));
        if (kind == set_up) {
            close_gap();
            gap_ = Gap::in_set_up;
        }
        if (kind == end) end_test(bytes);
        for (Traced* test : running_) {
            if (kind == holds) test->pools.emplace(bytes);
            if (kind == uses) test->fixtures.insert(bytes);
        }
    }

    void take_part(std::string_view bytes) {
        const std::uint64_t size = number_in(take_field(bytes), most_probes - probes_.size());
        const std::vector<UnitId>* part = units_->part(bytes);
        if (part == nullptr || part->size() != size) throw Error("the code changed while its tests ran");
        for (const UnitId unit : *part) {
            const bool goes_on = !probes_.empty() && probes_.back().unit == unit;
            probes_.push_back({unit, goes_on ? probes_.back().probe + 1 : 0});
        }
    }

    [[nodiscard]] Hits hits_in(std::string_view bytes) const {
        Hits hits;
        hits.reserve(bytes.size() / 8);
        while (bytes.size() >= 8) {
            const std::uint32_t probe = take_number(bytes);
            if (probe >= probes_.size()) throw Error("it names a probe that the code lacks");
            hits.push_back({probes_[probe].unit, probes_[probe].probe, take_number(bytes)});
        }
        return hits;
    }

    void take_file(std::string_view bytes) {
        const bool is_shared = take_field(bytes) == "1";
        const auto [known, is_new] = files_.try_emplace(bytes);
        if (is_new) known->second = (*file_units_)(bytes);
        if (!known->second) return;
        is_shared ? traces_.shared.push_back(*known->second) : hear({{*known->second, 0, 1}});
    }

    void hear(const Hits& hits) {
        for (Traced* test : running_) append(test->hits.at(pass_), hits);
        append(unsettled_, hits);
    }

    void begin_test(std::string_view key, std::string_view family) {
        close_gap();
        append(families_[family], std::exchange(coming_, {}));
        running_.push_back(&tests_[std::string(key)]);
        running_.back()->family = last_family_ = family;
        gap_ = Gap::after_test;
    }

    void end_test(std::string_view key) {
        const auto test = tests_.find(key);
        const auto place = std::ranges::find(running_, test != tests_.end() ? &test->second : nullptr);
        if (place != running_.end()) running_.erase(place);
        unsettled_.clear();
    }

    void begin_second_pass() {
        close_gap();
        coming_.clear();
        gap_ = Gap::between_passes;
        pass_ = 1;
    }

    /// A test that has not ended may have been given up, so the next one's set-up may be among its hits.
    void close_gap() {
        const Hits hits = std::exchange(unsettled_, {});
        if (running_.empty()) append(gaps_.at(pass_), hits);
        const bool is_for_all =
            std::ranges::any_of(hits, [&](const Hit& hit) { return has(hit.unit, sets_up_all); });
        if (is_for_all) {
            append(traces_.shared, hits);
            for (const Hit& hit : hits) owners_of_all_.insert(owner_of(hit.unit));
        }
        if (gap_ == Gap::first) append(traces_.before, hits);
        if (gap_ == Gap::after_test) append(families_[last_family_], hits);
        if (gap_ == Gap::after_test || gap_ == Gap::in_set_up) append(coming_, hits);
    }

    /// What was hit more often the first time is one-time work, whose result any later test may have used.
    void add_excess(const Hits& first, const Hits& second) {
        if (first == second) return;
        const auto key_of = [](const Hit& hit) { return std::uint64_t{hit.unit} << 32U | hit.probe; };
        balance_.clear();
        for (const Hit& hit : first) balance_[key_of(hit)] += hit.count;
        for (const Hit& hit : second) balance_[key_of(hit)] -= hit.count;
        for (const auto& [key, excess] : balance_) {
            if (excess > 0) traces_.shared.push_back(static_cast<UnitId>(key >> 32U));
        }
    }

    Reach reach_of(const Traced& test, const Hits& listing) {
        Reach& family = families_[test.family];
        if (tidy_families_.insert(test.family).second) tidy(family);
        Reach reach = family;
        append(reach, test.hits[0]);
        if (test.hits[1] != test.hits[0]) append(reach, test.hits[1]);
        std::set<std::string> classes;  // Whose cases may come from anything that the listing has reached.
        for (const UnitId unit : reach) {
            if (has(unit, computed)) classes.insert(owner_of(unit));
        }
        for (const Hit& hit : std::span(listing).first(classes.empty() ? 0 : listing.size())) {
            if (!has(hit.unit, inspects) || classes.contains(owner_of(hit.unit))) reach.push_back(hit.unit);
        }
        tidy(reach);
        return reach;
    }

    /// A set-up runs again before the second pass, which therefore does not show what its objects cache.
    void pool() {
        std::map<std::string_view, std::vector<Reach*>> pools;
        for (const auto& [key, test] : tests_) {
            Reach& reach = traces_.tests[key];
            for (const std::string& word : test.pools) pools[word].push_back(&reach);
            for (const UnitId unit : owners_of_all_.empty() ? Reach() : reach) {
                if (has(unit, remembers) && owners_of_all_.contains(owner_of(unit)))
                    pools[(*units_)[unit].name].push_back(&reach);
            }
        }
        for (const auto& [word, members] : pools) {
            Reach all;
            for (const Reach* member : members) append(all, *member);
            tidy(all);
            for (Reach* member : members) *member = all;
        }
    }

    [[nodiscard]] bool has(UnitId unit, Trait trait) const { return ((*units_)[unit].traits & trait) != 0; }

    [[nodiscard]] std::string owner_of(UnitId unit) const {
        return (*units_)[unit].needs.empty() ? "" : (*units_)[unit].needs.front();
    }

    const Units* units_;
    const FileUnits* file_units_;
    Hits probes_;
    std::map<std::string_view, std::optional<UnitId>> files_;
    std::map<std::string, Traced, std::less<>> tests_;
    std::vector<Traced*> running_;
    std::size_t pass_ = 0;
    Gap gap_ = Gap::first;
    Hits unsettled_;  ///< Since the last begin, end or set-up.
    Reach coming_;    ///< For the family of the next test.
    std::string_view last_family_;
    std::map<std::string_view, Reach> families_;
    std::set<std::string_view> tidy_families_;
    std::array<Hits, 2> gaps_;
    std::set<std::string> owners_of_all_;
    std::unordered_map<std::uint64_t, std::int64_t> balance_;
    Traces traces_;
};

}  // namespace

Traces traces_in(const HostLog& log, const Units& units, const FileUnits& file_units, const Hits& listing) {
    return LogReader(units, file_units).read(log, listing);
}

std::size_t probes_in(std::string_view records) {
    std::size_t probes = 0;
    each_record(records, [&](RecordKind kind, std::string_view bytes, std::size_t /*place*/) {
        if (kind == RecordKind::part) probes += number_in(take_field(bytes), most_probes - probes);
    });
    return probes;
}

bool has_test_of(std::string_view records, const std::vector<std::string>& keys) {
    bool found = false;
    each_record(records, [&](RecordKind kind, std::string_view bytes, std::size_t /*place*/) {
        found = found || (kind == RecordKind::begin && std::ranges::binary_search(keys, before(bytes, "\t")));
    });
    return found;
}

}  // namespace testtape::impact
