#include "recorder/vstest/runsettings_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/vstest/settings_xml.hpp"
#include "schemas/vstest.hpp"

namespace testtape::vstest {
namespace {

/// The root is the first element, whatever title, declaration or comments stand above it. Source code that
/// only mentions it has it in the middle of a line.
bool holds_settings(std::string_view head) {
    constexpr std::string_view root = "<RunSettings";
    for (auto at = head.find('<'); at != std::string_view::npos; at = head.find('<', at + 1)) {
        const std::string_view tag = head.substr(at);
        if (tag.starts_with("<!--")) {
            at = head.find("-->", at);
            if (at == std::string_view::npos) return false;
        } else if (!tag.starts_with("<?")) {
            const auto before = head.substr(0, at).find_last_not_of(" \t");
            return equal_ignoring_case(tag.substr(0, root.size()), root) &&
                   (before == std::string_view::npos || head[before] == '\n' || head[before] == '>');
        }
    }
    return false;
}

/// Turns offsets, in rising order, into lines.
class Lines {
public:
    Lines(std::string_view text, std::uint32_t first) : text_(text), line_(first) {}

    std::uint32_t at(std::ptrdiff_t offset) {
        const auto passed = text_.substr(0, static_cast<std::size_t>(offset)).substr(counted_);
        line_ += static_cast<std::uint32_t>(std::ranges::count(passed, '\n'));
        counted_ += passed.size();
        return line_;
    }

private:
    std::string_view text_;
    std::size_t counted_ = 0;
    std::uint32_t line_;
};

template <class PlaceOf>
void state(std::string_view text, const pugi::xml_node root, const Place& place, const PlaceOf& place_of,
           EventSink& sink) {
    const Payload whole{.type = std::string(runsettings_payload), .version = 1, .data = std::string(text)};
    sink.append({place, Opaque{whole}});
    for (const pugi::xml_node section : root.children()) {
        for (const pugi::xml_node setting : section.children()) {
            const std::string_view value = trim(setting.text().get());
            if (setting.type() != pugi::node_element || value.empty()) continue;
            sink.append({place_of(setting),
                         Fact{std::string(setting_group),
                              fmt::format("{}.{}", section.name(), setting.name()), std::string(value)}});
        }
    }
}

void read_text(std::string_view text, std::uint32_t first_line, SourceId source, EventSink& sink) {
    Lines lines(text, first_line);
    const pugi::xml_document document = parse_runsettings(text, first_line);
    const SessionId session = sink.add_session({source, std::string(provider_id)});
    const auto place_of = [&](pugi::xml_node node) {
        return Place{.session = session, .line = lines.at(node.offset_debug())};
    };
    state(text, document.document_element(), {.session = session, .line = first_line}, place_of, sink);
}

void read_settings(Cursor& text, SourceId source, EventSink& sink) {
    read_text(text.rest(), 1, source, sink);
}

}  // namespace

Format runsettings_format() { return {runsettings_kind, holds_settings, read_settings, false}; }

bool state_runsettings(std::string_view text, const Place& place, EventSink& sink) {
    pugi::xml_document document;
    try {
        document = parse_runsettings(text, 1);
    } catch (const Error&) {
        return false;
    }
    state(text, document.document_element(), place, [&](pugi::xml_node /*setting*/) { return place; }, sink);
    return true;
}

void read_pasted_runsettings(std::string_view text, std::uint32_t line, SourceId source, EventSink& sink) {
    constexpr std::string_view end_tag = "</RunSettings>";
    const auto start = text.find("<RunSettings");
    const auto end = text.find(end_tag, start);
    if (end == std::string_view::npos) return;
    read_text(text.substr(start, end + end_tag.size() - start),
              Lines(text, line).at(static_cast<std::ptrdiff_t>(start)), source, sink);
}

}  // namespace testtape::vstest
