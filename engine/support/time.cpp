#include "engine/support/time.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"

namespace testtape {
namespace {

namespace chrono = std::chrono;

constexpr std::size_t tick_digits = 7;

/// -1 unless the text is one to nine digits.
int digits(std::string_view text) {
    if (text.empty() || text.size() > 9) return -1;
    int value = 0;
    for (const char c : text) {
        if (c < '0' || c > '9') return -1;
        value = value * 10 + (c - '0');
    }
    return value;
}

}  // namespace

std::optional<Ticks> parse_seconds(std::string_view text) {
    const auto point = text.find('.');
    const int whole = digits(text.substr(0, point));
    if (whole < 0) return std::nullopt;
    if (point == std::string_view::npos) return chrono::seconds(whole);
    const auto decimals = text.substr(point + 1);
    int fraction = digits(decimals);
    if (fraction < 0 || decimals.size() > tick_digits) return std::nullopt;
    for (auto n = decimals.size(); n < tick_digits; ++n) fraction *= 10;
    return chrono::seconds(whole) + Ticks(fraction);
}

std::optional<Ticks> parse_clock(std::string_view text) {
    if (text.size() < 8) return std::nullopt;
    const int hours = digits(text.substr(0, 2));
    const int minutes = digits(text.substr(3, 2));
    const auto seconds = parse_seconds(text.substr(6));
    if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59 || !seconds ||
        *seconds >= chrono::minutes(1)) {
        return std::nullopt;
    }
    return chrono::hours(hours) + chrono::minutes(minutes) + *seconds;
}

std::optional<Instant> parse_instant(std::string_view text) {
    if (text.size() < 20 || text.back() != 'Z') return std::nullopt;
    const int year = digits(text.substr(0, 4));
    const int month = digits(text.substr(5, 2));
    const int day = digits(text.substr(8, 2));
    const auto clock = parse_clock(text.substr(11, text.size() - 12));
    if (year < 0 || month < 0 || day < 0 || !clock) return std::nullopt;
    const auto date = chrono::year(year) / month / day;
    if (!date.ok()) return std::nullopt;
    return chrono::sys_days(date) + *clock;
}

std::optional<Instant> parse_zoned_instant(std::string_view text) {
    constexpr std::size_t up_to_seconds = 19;
    const auto zone_at = text.find_first_of("Z+-", up_to_seconds);
    if (zone_at == npos || text.starts_with("0001-")) return std::nullopt;
    const std::string_view zone = text.substr(zone_at);
    const auto local =
        parse_instant(std::string(text.substr(0, std::min(zone_at, up_to_seconds + 1 + tick_digits))) + 'Z');
    if (!local || zone == "Z") return local;
    const std::string hours_and_minutes = replaced(zone.substr(1), ":", "");
    const int number = digits(hours_and_minutes);
    if (hours_and_minutes.size() != 4 || number < 0) return std::nullopt;
    const auto offset = chrono::hours(number / 100) + chrono::minutes(number % 100);
    return zone.front() == '-' ? *local + offset : *local - offset;
}

std::optional<Ticks> parse_time_span(std::string_view text) {
    constexpr int most_days = 10'000;
    const auto point = text.find('.');
    if (point >= text.find(':')) return parse_clock(text);
    const int days = digits(text.substr(0, point));
    const auto clock = parse_clock(text.substr(point + 1));
    if (days < 0 || days > most_days || !clock) return std::nullopt;
    return chrono::days(days) + *clock;
}

std::string format_instant(Instant instant) {
    const auto day = chrono::floor<chrono::days>(instant);
    const chrono::year_month_day date(day);
    const chrono::hh_mm_ss time(instant - day);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:07}Z", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                       time.hours().count(), time.minutes().count(), time.seconds().count(),
                       time.subseconds().count());
}

std::string format_clock(Ticks clock) {
    const chrono::hh_mm_ss time(chrono::floor<chrono::milliseconds>(clock));
    return fmt::format("{:02}:{:02}:{:02}.{:03}", time.hours().count(), time.minutes().count(),
                       time.seconds().count(), time.subseconds().count());
}

}  // namespace testtape
