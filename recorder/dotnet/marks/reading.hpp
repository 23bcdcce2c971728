#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "recorder/dotnet/marks/library.hpp"

namespace testtape::dotnet::marks {

struct ClassReading {
    std::set<std::string> ties;       ///< Classes that share any are tied, also through others.
    std::set<std::string> sequences;  ///< Those of its ties that give an order.
    bool alone = false;
    bool splittable = false;
    std::set<std::string, std::less<>> methods_alone;
    std::set<std::string, std::less<>> explicit_methods;
};

/// What the marks of an assembly come to.
struct Reading {
    std::map<std::string, ClassReading, std::less<>> classes;
    bool is_tied = false;
    std::vector<std::string> remarks;

    ClassReading& of(const Lineage& type) { return classes[type.declared->name]; }

    void tie_all(const std::string& mark) {
        is_tied = true;
        remarks.push_back(mark + " keeps all tests in one host");
    }

    void note_set_up(const std::string& what) {
        remarks.push_back(what + " is repeated by each host that needs it");
    }

    /// Keeps two classes together, or the tests of one.
    void tie_by_order(const std::string& first, const std::string& second) {
        for (const std::string& name : {first, second}) put_in_sequence(name, first);
    }

    void put_in_sequence(const std::string& type, const std::string& place) {
        classes[type].ties.insert("order in " + place);
        classes[type].sequences.insert("order in " + place);
    }
};

struct MarkedAssembly {
    std::filesystem::path path;
    Marks marks;
    std::vector<Lineage> classes;
};

// Each adds what one framework's marks say.
void read_nunit(const MarkedAssembly& assembly, Reading& reading);
void read_xunit(const MarkedAssembly& assembly, Reading& reading);
void read_mstest(const MarkedAssembly& assembly, Reading& reading);
void read_tunit(const MarkedAssembly& assembly, Reading& reading);

}  // namespace testtape::dotnet::marks
