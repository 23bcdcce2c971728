#include "recorder/vstest/log_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "schemas/platform.hpp"

namespace testtape::vstest {
namespace {

namespace chrono = std::chrono;

/// Takes the text up to the separator, and that. Empty if it does not come soon.
std::string_view take_until(std::string_view& text, std::string_view separator) {
    constexpr std::size_t longest_field = 256;
    const auto end = text.substr(0, longest_field).find(separator);
    if (end == npos) return {};
    const std::string_view field = text.substr(0, end);
    text.remove_prefix(end + separator.size());
    return field;
}

/// Where the text starts to speak of environment variables, which may hold secrets.
std::size_t start_of_environment(std::string_view text) {
    std::size_t first = npos;
    for (const std::string_view word : {"nvironment", "DOTNET_ROOT"}) {
        auto found = text.find(word);
        // A stack frame, as that of FailFast, names no variable.
        while (found != npos && text.substr(0, found).ends_with("at System.E"))
            found = text.find(word, found + 1);
        if (found != npos) first = std::min(first, found + word.size());
    }
    return first;
}

}  // namespace

std::optional<std::string_view> Record::after(std::string_view opening) const {
    if (!text.starts_with(opening)) return std::nullopt;
    return text.substr(opening.size());
}

std::optional<Record> parse_record(std::string_view text) {
    constexpr std::string_view sample_time = "2026/03/01, 09:15:02.545";
    std::string_view level = lost_level;
    if (text.starts_with(record_opening)) {
        text.remove_prefix(record_opening.size());
        level = take_until(text, ": 0 : ");
    }
    const auto pid = parse_integer(take_until(text, ", "));
    if (!pid) return std::nullopt;
    const auto thread = parse_integer(take_until(text, ", "));
    const std::string_view date = take_until(text, ", ");
    const std::string_view clock = take_until(text, ", ");
    const auto ticks = parse_integer(take_until(text, ", "));
    const std::string_view program = take_until(text, ",");
    if (level.empty() || !thread || !ticks || program.empty()) return std::nullopt;

    std::array<char, sample_time.size()> time{};
    if (date.size() + clock.size() + 2 != time.size()) return std::nullopt;
    std::ranges::copy(clock, std::ranges::copy(date, time.begin()).out + 1);
    time.back() = 'Z';
    const auto local = parse_instant({time.data(), time.size()});
    if (!local) return std::nullopt;
    if (text.starts_with(' ')) text.remove_prefix(1);
    return Record{level, *pid, *thread, {.local = *local}, program, text};
}

std::optional<std::string_view> between(std::string_view text, std::string_view opening,
                                        std::string_view closing) {
    const auto start = text.find(opening);
    if (start == npos) return std::nullopt;
    text.remove_prefix(start + opening.size());
    return text.substr(0, text.find(closing));
}

Place Stamper::open_session(std::string_view process) {
    const Place place{.session = add_session({source_, std::string(platform::provider_id)})};
    state_fact(place, platform::fact::platform, "vstest");
    if (!process.empty()) state_fact(place, platform::fact::process, process);
    return place;
}

void Stamper::state(const Place& place, EventBody body, const Stamp& stamp) {
    Event event{{.session = place.session, .run = place.run, .line = stamp.line}, std::move(body)};
    if (waiting_) {
        held_.emplace_back(std::move(event), stamp.local);
    } else {
        pass_on(event, stamp.local);
    }
}

void Stamper::state_fact(const Place& place, std::string_view name, std::string_view value) {
    state(place, Fact{std::string(platform::group::run), std::string(name), std::string(value)});
}

void Stamper::keep(const Place& place, const Record& record) {
    const auto end = start_of_environment(record.text);
    state(place, Log{std::string(platform::topic::record),
                     fmt::format("{} {}: {}{}", record.level, record.thread, record.text.substr(0, end),
                                 end < record.text.size() ? " [the rest is left out]" : "")});
}

void Stamper::written_near(Instant time) {
    using Quarters =
        chrono::duration<std::int64_t, std::ratio<900>>;  // Every zone is a whole number of them.
    if (zone_) return;
    const Ticks apart = stamp_.local - time;
    const auto zone = chrono::round<Quarters>(apart);
    if (chrono::abs(zone) > chrono::hours(14) || chrono::abs(apart - zone) > chrono::seconds(30)) return;
    zone_ = zone;
    release();
}

void Stamper::release() {
    if (!std::exchange(waiting_, false)) return;
    for (auto& [event, local] : std::exchange(held_, {})) pass_on(event, local);
}

void Stamper::pass_on(Event& event, Instant local) {
    event.place.clock = local - chrono::floor<chrono::days>(local);
    if (zone_) event.place.time = local - *zone_;
    sink_->append(event);
    if (const auto* step = std::get_if<Step>(&event.body);
        step != nullptr && step->edge == Edge::begin && !zone_) {
        constexpr std::string_view sample = "2026-03-01T09:15:02.545";
        sink_->append(
            {event.place, Fact{std::string(platform::group::run), std::string(platform::fact::local_start),
                               format_instant(local).substr(0, sample.size())}});
    }
}

}  // namespace testtape::vstest
