#include <algorithm>

#include "recorder/dotnet/marks/reading.hpp"

namespace testtape::dotnet::marks {
namespace nunit {
namespace {

constexpr std::string_view parallelizable = "NUnit.Framework.ParallelizableAttribute";
constexpr std::string_view non_parallelizable = "NUnit.Framework.NonParallelizableAttribute";
constexpr std::string_view order = "NUnit.Framework.OrderAttribute";

// Bits of ParallelScope.
constexpr std::uint32_t scope_none = 2;
constexpr std::uint32_t scope_children = 256;

bool has_scope(const metadata::Attribute& mark, std::uint32_t scope) {
    return mark.type.name == parallelizable && (mark.first().number.value_or(0) & scope) != 0;
}

/// The scope that a derived attribute gives to its base is code, so the safe one is assumed.
bool forbids_parallel(const Marks& marks) {
    return std::ranges::any_of(marks, [](const Mark& mark) {
        const bool is_derived = mark.is({parallelizable}) && mark.attribute->type.name != parallelizable;
        return is_derived || mark.is({non_parallelizable}) || has_scope(*mark.attribute, scope_none);
    });
}

bool has_free_tests(const Lineage& type, const Marks& assembly) {
    auto scopes = all_of_kind(type.marks, {parallelizable});
    if (scopes.empty()) scopes = all_of_kind(assembly, {parallelizable});
    const auto frees = [](const metadata::Attribute* mark) { return has_scope(*mark, scope_children); };
    return !scopes.empty() && std::ranges::all_of(scopes, frees) && type.is_whole &&
           !has_kind(type.marks, {"NUnit.Framework.SingleThreadedAttribute"}) &&
           !type.has_method_with(
               {"NUnit.Framework.OneTimeSetUpAttribute", "NUnit.Framework.OneTimeTearDownAttribute"});
}

void read_order(const Lineage& type, Reading& reading) {
    const metadata::Class& declared = *type.declared;
    if (has_kind(type.marks, {order})) {
        reading.put_in_sequence(declared.name,
                                declared.name_space.empty() ? "the global namespace" : declared.name_space);
    }
    if (type.has_method_with({order, "NUnit.Framework.DependsOnTestAttribute"})) {
        reading.tie_by_order(declared.name, declared.name);
    }
    for (const auto* mark : all_of_kind(type.marks, {"NUnit.Framework.DependsOnFixtureAttribute"})) {
        reading.tie_by_order(mark->first().type.name, declared.name);
    }
}

/// It stands for its namespace, with those below.
void read_set_up_fixture(const Lineage& fixture, const MarkedAssembly& assembly, Reading& reading) {
    reading.note_set_up("[SetUpFixture] " + fixture.declared->name);
    if (!forbids_parallel(fixture.marks)) return;
    const std::string& space = fixture.declared->name_space;
    const std::string prefix = space.empty() ? "" : space + '.';
    for (const Lineage& type : assembly.classes) {
        if (type.declared->name.starts_with(prefix)) reading.of(type).alone = true;
    }
}

}  // namespace
}  // namespace nunit

void read_nunit(const MarkedAssembly& assembly, Reading& reading) {
    if (nunit::forbids_parallel(assembly.marks)) reading.tie_all("[assembly: NonParallelizable]");
    for (const auto* mark : all_of_kind(assembly.marks, {"NUnit.Framework.LevelOfParallelismAttribute"})) {
        // With no workers at all, the tests run on the main thread.
        if (const auto workers = mark->first().number; workers && *workers <= 1) {
            reading.tie_all("[assembly: LevelOfParallelism(" + std::to_string(*workers) + ")]");
        }
    }
    for (const Lineage& type : assembly.classes) {
        ClassReading& found = reading.of(type);
        found.alone |= nunit::forbids_parallel(type.marks);
        found.splittable |= nunit::has_free_tests(type, assembly.marks);
        for (const auto& [method, marks] : type.methods) {
            if (nunit::forbids_parallel(marks)) found.methods_alone.emplace(method);
        }
        nunit::read_order(type, reading);
        if (has_kind(type.marks, {"NUnit.Framework.SetUpFixtureAttribute"})) {
            nunit::read_set_up_fixture(type, assembly, reading);
        }
    }
}

}  // namespace testtape::dotnet::marks
