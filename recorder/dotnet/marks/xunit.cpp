#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "recorder/dotnet/marks/reading.hpp"

namespace testtape::dotnet::marks {
namespace xunit {
namespace {

constexpr std::string_view definition = "Xunit.CollectionDefinitionAttribute";

bool has_orderer(const Marks& marks) {
    return has_kind(marks, {"Xunit.TestCaseOrdererAttribute", "Xunit.v3.ITestCaseOrdererAttribute"});
}

/// `{"parallelizeTestCollections": false}`. A file for the assembly replaces that for the folder.
void read_configuration(const std::filesystem::path& assembly, Reading& reading) {
    auto file = std::filesystem::path(assembly).replace_extension(".xunit.runner.json");
    std::error_code ignored;
    if (!std::filesystem::exists(file, ignored)) file.replace_filename("xunit.runner.json");
    if (!std::filesystem::is_regular_file(file, ignored)) return;
    const auto json = nlohmann::json::parse(contents_if_any(file), nullptr, false, true);
    if (!json.is_object()) {
        reading.remarks.push_back(file.filename().string() + " is no JSON object, and was not read");
        return;
    }
    for (const auto& setting : json.items()) {
        const nlohmann::json& value = setting.value();
        if ((equal_ignoring_case(setting.key(), "parallelizeTestCollections") && value.is_boolean() &&
             !value.get<bool>()) ||
            (equal_ignoring_case(setting.key(), "maxParallelThreads") && value == 1)) {
            reading.tie_all(setting.key() + " in " + file.filename().string());
        }
    }
}

void read_assembly_marks(const Marks& marks, Reading& reading) {
    constexpr std::uint32_t collection_per_assembly = 0;
    for (const auto* mark : all_of_kind(marks, {"Xunit.CollectionBehaviorAttribute"})) {
        if (mark->property("DisableTestParallelization").number == 1U ||
            mark->property("MaxParallelThreads").number == 1U ||
            mark->first().number == collection_per_assembly) {
            reading.tie_all("[assembly: CollectionBehavior]");
        }
    }
    for (const auto* mark : all_of_kind(marks, {"Xunit.AssemblyFixtureAttribute"})) {
        reading.note_set_up("[AssemblyFixture] " + mark->first().type.name);
    }
}

/// Empty if the class is in none. A collection is named by a text or by the class that defines it.
std::string collection_of(const Lineage& type) {
    const auto marks = all_of_kind(type.marks, {"Xunit.CollectionAttribute", "Xunit.CollectionAttribute`1",
                                                "Xunit.v3.ICollectionAttribute"});
    if (marks.empty()) {
        const auto own = all_of_kind(type.marks, {definition});
        return !own.empty() && own.front()->arguments.empty() ? type.declared->name : "";
    }
    const metadata::Value& argument = marks.front()->first();
    if (!argument.text.empty()) return argument.text;
    return argument.type.name.empty() ? marks.front()->type.name : argument.type.name;
}

std::set<std::string> serial_collections(const MarkedAssembly& assembly) {
    std::set<std::string> names;
    for (const Lineage& type : assembly.classes) {
        for (const auto* mark : all_of_kind(type.marks, {definition})) {
            if (mark->property("DisableParallelization").number != 1U) continue;
            names.insert(type.declared->name);
            if (!mark->first().text.empty()) names.insert(mark->first().text);
        }
    }
    return names;
}

bool shares_nothing(const Lineage& type) {
    return type.is_whole && !type.has_static_state &&
           std::ranges::find(type.interfaces, "Xunit.IClassFixture`1") == type.interfaces.end();
}

/// Whether the class has any test.
bool read_tests(const Lineage& type, ClassReading& found) {
    bool has_tests = false;
    for (const auto& [method, marks] : type.methods) {
        const auto facts =
            all_of_kind(marks, {"Xunit.FactAttribute", "Xunit.TheoryAttribute", "Xunit.v3.IFactAttribute"});
        if (facts.empty()) continue;
        has_tests = true;
        const auto is_explicit = [](const metadata::Attribute* fact) {
            return fact->property("Explicit").number == 1U;
        };
        if (std::ranges::all_of(facts, is_explicit)) found.explicit_methods.emplace(method);
    }
    return has_tests;
}

}  // namespace
}  // namespace xunit

void read_xunit(const MarkedAssembly& assembly, Reading& reading) {
    xunit::read_assembly_marks(assembly.marks, reading);
    const std::set<std::string> serial = xunit::serial_collections(assembly);
    const bool is_ordered = xunit::has_orderer(assembly.marks);
    const bool orders_classes = has_kind(
        assembly.marks, {"Xunit.TestCollectionOrdererAttribute", "Xunit.v3.ITestCollectionOrdererAttribute"});
    bool has_tests = false;
    for (const Lineage& type : assembly.classes) {
        if (orders_classes) reading.put_in_sequence(type.declared->name, "the assembly");
        ClassReading& found = reading.of(type);
        if (xunit::read_tests(type, found)) {
            has_tests = true;
            found.splittable = !is_ordered && xunit::shares_nothing(type);
        }
        if (const std::string collection = xunit::collection_of(type); !collection.empty()) {
            found.ties.insert("collection " + collection);
            found.alone |= serial.contains(collection);
        }
        if (xunit::has_orderer(type.marks)) reading.tie_by_order(type.declared->name, type.declared->name);
    }
    if (has_tests) xunit::read_configuration(assembly.path, reading);
}

}  // namespace testtape::dotnet::marks
