#include "recorder/dotnet/cobertura.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <pugixml.hpp>

#include "engine/support/text.hpp"

namespace testtape::dotnet {

bool LineCoverage::add(std::string_view xml) {
    pugi::xml_document document;
    const bool is_whole = static_cast<bool>(document.load_buffer(xml.data(), xml.size()));
    const pugi::xml_node packages = document.child("coverage").child("packages");
    if (!is_whole || packages.empty()) return false;
    ++reports_;
    // Each report of coverlet names its files from the folder that they have in common.
    const pugi::xml_node source = document.child("coverage").child("sources").child("source");
    const std::filesystem::path root = source.next_sibling().empty() ? source.child_value() : "";
    for (const pugi::xml_node package : packages.children("package")) {
        auto& files = lines_[package.attribute("name").value()];
        for (const pugi::xml_node type : package.child("classes").children("class")) {
            auto& lines = files[(root / type.attribute("filename").value()).lexically_normal().string()];
            for (const pugi::xml_node line : type.child("lines").children("line"))
                lines[line.attribute("number").as_uint()] |= line.attribute("hits").as_ullong() > 0;
        }
    }
    return true;
}

std::string LineCoverage::table() const {
    if (reports_ == 0) return "";
    std::string text =
        reports_ == 1 ? "Lines covered:\n" : fmt::format("Lines covered, over {} reports:\n", reports_);
    const auto add_row = [&](std::string_view name, std::size_t run, std::size_t all) {
        const double share = all == 0 ? 0 : 100.0 * static_cast<double>(run) / static_cast<double>(all);
        text += fmt::format("  {:5.1f}%  {:>19}  {}\n", share, grouped(run) + " of " + grouped(all),
                            printable(name));
    };
    std::size_t total_run = 0;
    std::size_t total = 0;
    for (const auto& [assembly, files] : lines_) {
        std::size_t run = 0;
        std::size_t all = 0;
        for (const auto& [file, lines] : files) {
            for (const auto& [number, was_run] : lines) run += was_run ? 1 : 0;
            all += lines.size();
        }
        add_row(assembly, run, all);
        total_run += run;
        total += all;
    }
    if (lines_.size() != 1) add_row("in all", total_run, total);
    return text;
}

}  // namespace testtape::dotnet
