#include "live/dotnet/run/marks.hpp"

#include <catch2/catch.hpp>

#include "engine/contracts/error.hpp"
#include "live/os/temporary_folder.hpp"
#include "recorder/dotnet/metadata/declarations.hpp"
#include "tests/unit/minimal_assembly.hpp"

namespace testtape::dotnet {
namespace {

TEST_CASE("Marks are read from an assembly's bytes", "[marks]") {
    TemporaryFolder folder;
    const AssemblyMarks marks(folder.write("A.dll", testing::minimal_assembly()));
    CHECK(marks.bonds_of("N.C", "M").tie == "collection Db");
    CHECK(marks.is_explicit("N.C", "M"));
    CHECK_FALSE(marks.is_explicit("N.C", "Other"));
    CHECK(marks.bonds_of("N.Other", "M").tie.empty());
    CHECK_FALSE(marks.bonds_of("N.Other", "M").splittable);
    CHECK(marks.remarks().empty());
}

TEST_CASE("xUnit's configuration can tie all tests", "[marks]") {
    const auto [json, tie] = GENERATE(table<std::string, std::string>({
        {"\xEF\xBB\xBF{\r\n\"parallelizeTestCollections\": false}", "assembly"},
        {R"({"MaxParallelThreads": 1})", "assembly"},
        {R"({"maxParallelThreads": "2x", "parallelizeTestCollections": true})", "collection Db"},
        {"{", "collection Db"},
    }));
    TemporaryFolder folder;
    folder.write(GENERATE("xunit.runner.json", "A.xunit.runner.json"), json);
    CHECK(AssemblyMarks(folder.write("A.dll", testing::minimal_assembly())).bonds_of("N.C", "M").tie == tie);
}

TEST_CASE("An assembly that is cut anywhere is refused by name", "[marks]") {
    const std::string whole = testing::minimal_assembly();
    for (std::size_t size = 0; size < whole.size(); ++size) {
        REQUIRE_THROWS_WITH(metadata::declarations_in(whole.substr(0, size), "A.dll"),
                            Catch::StartsWith("A.dll: "));
    }
}

TEST_CASE("An assembly with any bit flipped is read or refused", "[marks]") {
    const std::string whole = testing::minimal_assembly();
    std::size_t refused = 0;
    for (std::size_t bit = 0; bit < whole.size() * 8; ++bit) {
        std::string flipped = whole;
        flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ (1 << (bit % 8)));
        try {
            metadata::declarations_in(flipped, "A.dll");
        } catch (const Error& error) {
            REQUIRE_THAT(error.what(), Catch::StartsWith("A.dll: "));
            ++refused;
        }
    }
    CHECK(refused > 500);
}

}  // namespace
}  // namespace testtape::dotnet
