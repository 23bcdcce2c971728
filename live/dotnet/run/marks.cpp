#include "live/dotnet/run/marks.hpp"

#include <algorithm>

#include "recorder/dotnet/marks/reading.hpp"

namespace testtape::dotnet {
namespace {

/// Leaves each class one tie: the first by name of all that are connected with its own.
void join_ties(marks::Reading& reading, std::set<std::string> marks::ClassReading::* ties) {
    std::map<std::string, std::string> parents;
    const auto root_of = [&](std::string tie) {
        for (auto link = parents.find(tie); link != parents.end(); link = parents.find(tie)) {
            if (const auto above = parents.find(link->second); above != parents.end())
                link->second = above->second;
            tie = link->second;
        }
        return tie;
    };
    for (const auto& [name, type] : reading.classes) {
        for (const std::string& tie : type.*ties) {
            const std::string a = root_of(*(type.*ties).begin());
            const std::string b = root_of(tie);
            if (a != b) parents[std::max(a, b)] = std::min(a, b);
        }
    }
    for (auto& [name, type] : reading.classes) {
        if (!(type.*ties).empty()) type.*ties = {root_of(*(type.*ties).begin())};
    }
}

marks::Reading reading_of(const std::filesystem::path& path) {
    marks::Library library(path);
    marks::MarkedAssembly assembly{path, library.assembly_marks()};
    for (const auto& [name, type] : library.main().classes) {
        // Only the compiler's own classes can have this character.
        if (name.find('<') == std::string::npos) assembly.classes.push_back(library.lineage_of(type));
    }
    marks::Reading reading{.remarks = library.failures()};
    marks::read_nunit(assembly, reading);
    marks::read_xunit(assembly, reading);
    marks::read_mstest(assembly, reading);
    marks::read_tunit(assembly, reading);
    join_ties(reading, &marks::ClassReading::ties);
    join_ties(reading, &marks::ClassReading::sequences);
    return reading;
}

const marks::ClassReading& class_reading(const marks::Reading& reading, std::string_view name) {
    static const marks::ClassReading unknown;
    const auto found = reading.classes.find(name.substr(0, name.find_first_of("[(")));
    return found == reading.classes.end() ? unknown : found->second;
}

std::string_view bare_method(std::string_view name) { return name.substr(0, name.find_first_of("(<`")); }

}  // namespace

AssemblyMarks::AssemblyMarks(const std::filesystem::path& assembly)
    : reading_(std::make_shared<marks::Reading>(reading_of(assembly))) {}

run::Bonds AssemblyMarks::bonds_of(std::string_view class_name, std::string_view method) const {
    const marks::ClassReading& type = class_reading(*reading_, class_name);
    run::Bonds bonds{.alone = type.alone || type.methods_alone.contains(bare_method(method))};
    if (!type.ties.empty()) bonds.tie = bonds.block = *type.ties.begin();
    if (!type.sequences.empty()) bonds.sequence = *type.sequences.begin();
    if (reading_->is_tied) bonds.tie = "assembly";
    bonds.splittable = type.splittable && !bonds.alone && bonds.tie.empty();
    return bonds;
}

bool AssemblyMarks::is_explicit(std::string_view class_name, std::string_view method) const {
    return class_reading(*reading_, class_name).explicit_methods.contains(bare_method(method));
}

std::vector<std::string> AssemblyMarks::remarks() const { return reading_->remarks; }

}  // namespace testtape::dotnet
