#include "recorder/vstest/settings_xml.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape::vstest {
namespace {

/// Stops at the first element that is beyond a limit.
class LimitFinder final : public pugi::xml_tree_walker {
public:
    bool for_each(pugi::xml_node& node) override {
        if (node.type() != pugi::node_element) return true;
        offset = node.offset_debug();
        if (static_cast<std::size_t>(depth()) >= settings_depth_limit)
            excess = fmt::format("are nested more than {} deep", settings_depth_limit);
        if (std::string_view(node.name()).size() > settings_name_limit)
            excess = fmt::format("have a name of more than {} bytes", grouped(settings_name_limit));
        return excess.empty();
    }

    std::ptrdiff_t offset = 0;
    std::string excess;
};

}  // namespace

pugi::xml_document parse_runsettings(std::string_view text, std::uint32_t first_line) {
    const auto wrong = [&](std::ptrdiff_t offset, std::string_view what) {
        const auto passed = std::ranges::count(text.substr(0, static_cast<std::size_t>(offset)), '\n');
        return Error(fmt::format("line {}: {}", first_line + passed, what));
    };
    pugi::xml_document document;
    const auto parsed =
        document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
        throw wrong(
            parsed.offset,
            fmt::format("these run settings are not well-formed XML ({}). Give the file that the run used",
                        parsed.description()));
    }
    if (const pugi::xml_node root = document.document_element();
        std::string_view(root.name()) != "RunSettings") {
        throw wrong(
            root.offset_debug(),
            fmt::format("the test platform accepts only <RunSettings> as the root, not <{}>", root.name()));
    }
    if (LimitFinder finder; !document.traverse(finder))
        throw wrong(finder.offset, fmt::format("these run settings {}, which is the limit", finder.excess));
    return document;
}

}  // namespace testtape::vstest
