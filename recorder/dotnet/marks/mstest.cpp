#include "recorder/dotnet/marks/reading.hpp"

namespace testtape::dotnet::marks {
namespace mstest {
namespace {

std::string named(const char* mark) {
    return std::string("Microsoft.VisualStudio.TestTools.UnitTesting.") + mark + "Attribute";
}

/// A lock holds only within a process. A resource that all only read needs none.
void read_locks(const MarkedAssembly& assembly, Reading& reading) {
    constexpr std::uint32_t mode_read = 1;
    std::set<std::string> written;
    std::vector<std::pair<const Lineage*, std::string>> locks;
    for (const Lineage& type : assembly.classes) {
        for (const auto* mark : type.anywhere({named("ResourceLock")})) {
            locks.emplace_back(&type, mark->first().text);
            if (mark->property("Mode").number != mode_read) written.insert(mark->first().text);
        }
    }
    for (const auto& [type, resource] : locks) {
        if (written.contains(resource)) reading.of(*type).ties.insert("resource " + resource);
    }
}

void read_class(const Lineage& type, bool by_method, Reading& reading) {
    const std::string& name = type.declared->name;
    const std::string serial = named("DoNotParallelize");
    const std::string initialize = named("AssemblyInitialize");
    const std::string clean_up = named("AssemblyCleanup");
    ClassReading& found = reading.of(type);
    found.alone |= has_kind(type.marks, {serial});
    found.splittable |= by_method && type.is_whole &&
                        !type.has_method_with({named("ClassInitialize"), named("ClassCleanup")});
    for (const auto& [method, marks] : type.methods) {
        if (has_kind(marks, {serial})) found.methods_alone.emplace(method);
        if (has_kind(marks, {initialize, clean_up}) && type.declared->methods.contains(method)) {
            const char* mark = has_kind(marks, {initialize}) ? "[AssemblyInitialize] " : "[AssemblyCleanup] ";
            reading.note_set_up((mark + name + '.').append(method));
        }
    }
    for (const auto* mark : type.anywhere({named("DependsOn")})) {
        const std::string& other = mark->first().type.name;
        reading.tie_by_order(other.empty() ? name : other, name);
    }
}

}  // namespace
}  // namespace mstest

void read_mstest(const MarkedAssembly& assembly, Reading& reading) {
    constexpr std::uint32_t method_level = 1;
    if (has_kind(assembly.marks, {mstest::named("DoNotParallelize")}))
        reading.tie_all("[assembly: DoNotParallelize]");
    bool by_method = false;
    for (const auto* mark : all_of_kind(assembly.marks, {mstest::named("Parallelize")})) {
        by_method = mark->property("Scope").number == method_level;
        if (mark->property("Workers").number == 1U) reading.tie_all("[assembly: Parallelize(Workers = 1)]");
    }
    for (const Lineage& type : assembly.classes) mstest::read_class(type, by_method, reading);
    mstest::read_locks(assembly, reading);
}

}  // namespace testtape::dotnet::marks
