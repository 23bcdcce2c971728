#include "recorder/dotnet/marks/reading.hpp"

namespace testtape::dotnet::marks {
namespace tunit {
namespace {

constexpr std::string_view not_in_parallel = "TUnit.Core.NotInParallelAttribute";
constexpr std::string_view limiter = "TUnit.Core.ParallelLimiterAttribute`1";
constexpr std::string_view explicit_mark = "TUnit.Core.ExplicitAttribute";

/// A list of keys cannot be read, and a group may overlap with nothing but itself.
bool asks_to_be_alone(const Marks& marks) {
    for (const auto* mark : all_of_kind(marks, {not_in_parallel})) {
        if (mark->first().text.empty()) return true;
    }
    return has_kind(marks, {"TUnit.Core.ParallelGroupAttribute"});
}

void read_ties(const Lineage& type, Reading& reading) {
    const std::string& name = type.declared->name;
    for (const auto* mark : type.anywhere({not_in_parallel})) {
        const std::string& key = mark->first().text;
        reading.of(type).ties.insert(key.empty() ? "NotInParallel" : "resource " + key);
    }
    for (const auto* mark : type.anywhere({limiter}))
        reading.of(type).ties.insert("limit " + mark->first().type.name);
    for (const auto* mark :
         type.anywhere({"TUnit.Core.DependsOnAttribute", "TUnit.Core.DependsOnAttribute`1"})) {
        const std::string& other = mark->first().type.name;
        reading.tie_by_order(other.empty() ? name : other, name);
    }
}

void read_class(const Lineage& type, bool all_explicit, Reading& reading) {
    ClassReading& found = reading.of(type);
    found.alone |= asks_to_be_alone(type.marks);
    all_explicit |= has_kind(type.marks, {explicit_mark});
    for (const auto& [method, marks] : type.methods) {
        if (asks_to_be_alone(marks)) found.methods_alone.emplace(method);
        if (all_explicit || has_kind(marks, {explicit_mark})) found.explicit_methods.emplace(method);
    }
    read_ties(type, reading);
}

}  // namespace
}  // namespace tunit

void read_tunit(const MarkedAssembly& assembly, Reading& reading) {
    if (has_kind(assembly.marks, {tunit::not_in_parallel})) reading.tie_all("[assembly: NotInParallel]");
    if (has_kind(assembly.marks, {tunit::limiter})) reading.tie_all("[assembly: ParallelLimiter]");
    const bool all_explicit = has_kind(assembly.marks, {tunit::explicit_mark});
    for (const Lineage& type : assembly.classes) tunit::read_class(type, all_explicit, reading);
}

}  // namespace testtape::dotnet::marks
