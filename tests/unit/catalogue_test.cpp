#include "analyzers/catalogue.hpp"

#include <catch2/catch.hpp>
#include <fstream>
#include <set>
#include <string>

namespace testtape::testing {
namespace {

TEST_CASE("The manual has a row for each rule of the catalogue, and no other", "[catalogue]") {
    std::set<std::string> documented;
    std::ifstream manual("docs/findings.md");
    for (std::string row; std::getline(manual, row);) {
        if (row.starts_with("| `")) documented.insert(row.substr(3, row.find('`', 3) - 3));
    }
    std::set<std::string> known;
    for (const Rule& each : rule::all) known.emplace(each.code);
    CHECK(documented == known);
}

}  // namespace
}  // namespace testtape::testing
