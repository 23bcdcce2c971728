#include <catch2/catch.hpp>
#include <filesystem>

#include "recorder/dotnet/assembly.hpp"
#include "tests/fuzz/targets.hpp"

namespace testtape::testing {
namespace {

TEST_CASE("Each input on which the fuzzer found a fault is read or refused", "[faults]") {
    std::size_t inputs = 0;
    for (const auto& folder : std::filesystem::directory_iterator("tests/fuzz/faults")) {
        const fuzz::Target* target = fuzz::target_named(folder.path().filename().string());
        REQUIRE(target != nullptr);
        for (const auto& file : std::filesystem::directory_iterator(folder)) {
            CAPTURE(file.path());
            CHECK_NOTHROW(target->take(contents_of(file.path())));
            ++inputs;
        }
    }
    CHECK(inputs > 0);
}

}  // namespace
}  // namespace testtape::testing
