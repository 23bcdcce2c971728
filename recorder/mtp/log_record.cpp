#include "recorder/mtp/log_record.hpp"

#include <array>
#include <utility>

#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "recorder/mtp/slices.hpp"

namespace testtape::mtp {
namespace {

std::optional<Severity> severity_of(std::string_view level) {
    static constexpr std::array<std::pair<std::string_view, Severity>, 6> levels = {{
        {"trace", Severity::note},
        {"debug", Severity::note},
        {"information", Severity::note},
        {"warning", Severity::warning},
        {"error", Severity::error},
        {"critical", Severity::error},
    }};
    for (const auto& [word, severity] : levels) {
        if (equal_ignoring_case(level, word)) return severity;
    }
    return std::nullopt;
}

std::string_view take_word(std::string_view& line) {
    const std::string_view word = before(line, " ");
    line = after(line, " ");
    return word;
}

}  // namespace

bool Record::is_from(std::string_view name) const {
    return is_from_platform() && std::string_view(category).substr(category.rfind('.') + 1) == name;
}

std::optional<Record> begin_record(std::string_view line) {
    Record record;
    const std::string_view stamp = take_word(line);
    const std::string_view category = take_word(line);
    std::string_view level = take_word(line);
    if (stamp.starts_with('[') && level == "-") {
        const auto clock = parse_clock(stamp.substr(1));
        if (!clock) return std::nullopt;
        record.clock = *clock;
        level = without_suffix(take_word(line), "]");
    } else {
        if (!stamp.ends_with("+00:00")) return std::nullopt;
        record.time = parse_zoned_instant(stamp);
        if (!record.time) return std::nullopt;
    }
    const auto severity = severity_of(level);
    if (!severity) return std::nullopt;
    record.category = category;
    record.severity = *severity;
    record.text = line;
    return record;
}

}  // namespace testtape::mtp
